"""Turns a bot, however it was packed, into one canonical zip, and that zip back into files.

Nothing here runs a bot's code, and anything wrong with an upload raises `BadUpload`.
"""

from cardpit.archives.limits import MAX_FILES, MAX_PACKED, MAX_UNPACKED
from cardpit.archives.messages import BadUpload
from cardpit.packing.manifest import Manifest
from cardpit.packing.package import Package, pack_path, pack_upload
from cardpit.packing.unpacking import read_manifest, unpack

__all__ = [
    "MAX_FILES",
    "MAX_PACKED",
    "MAX_UNPACKED",
    "BadUpload",
    "Manifest",
    "Package",
    "pack_path",
    "pack_upload",
    "read_manifest",
    "unpack",
]
