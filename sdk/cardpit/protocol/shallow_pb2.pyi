from cardpit.v1 import bot_pb2 as _bot_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class RefereeMessage(_message.Message):
    __slots__ = ("batch",)
    BATCH_FIELD_NUMBER: _ClassVar[int]
    batch: Batch
    def __init__(self, batch: _Optional[_Union[Batch, _Mapping]] = ...) -> None: ...

class Batch(_message.Message):
    __slots__ = ("starts", "turns", "ends")
    STARTS_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    ENDS_FIELD_NUMBER: _ClassVar[int]
    starts: _containers.RepeatedCompositeFieldContainer[_bot_pb2.Start]
    turns: _containers.RepeatedCompositeFieldContainer[Turn]
    ends: _containers.RepeatedCompositeFieldContainer[_bot_pb2.End]
    def __init__(self, starts: _Optional[_Iterable[_Union[_bot_pb2.Start, _Mapping]]] = ..., turns: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., ends: _Optional[_Iterable[_Union[_bot_pb2.End, _Mapping]]] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("table", "moves", "hand", "facts_json", "clock")
    TABLE_FIELD_NUMBER: _ClassVar[int]
    MOVES_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    FACTS_JSON_FIELD_NUMBER: _ClassVar[int]
    CLOCK_FIELD_NUMBER: _ClassVar[int]
    table: int
    moves: _containers.RepeatedScalarFieldContainer[str]
    hand: str
    facts_json: str
    clock: float
    def __init__(self, table: _Optional[int] = ..., moves: _Optional[_Iterable[str]] = ..., hand: _Optional[str] = ..., facts_json: _Optional[str] = ..., clock: _Optional[float] = ...) -> None: ...
