"""The seccomp filter: the system calls that a bot may make. All others fail."""

import errno
import fcntl
import mmap
import resource
import socket
import termios
from functools import cache
from tempfile import TemporaryFile

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, Arg

from cardpit_workers.sandbox.forking import linux

# Left out on purpose: leases, inotify, keyrings, mincore and System V IPC, by which two
# sandboxes could talk; memfd, whose memory no limit counts; and whatever lowers a process's
# priority, which would let a bot stall a match while seeming to wait for a core.
ALWAYS_ALLOWED = {
    "files": """access chdir chmod close close_range creat dup dup2 dup3 faccessat faccessat2 fchdir
        fchmod fchmodat fdatasync fstat fstatfs fsync ftruncate getcwd getdents getdents64 lseek
        link linkat lstat mkdir mkdirat newfstatat open openat pipe pipe2 pread64 preadv pwrite64
        pwritev read readlink readlinkat readv rename renameat renameat2 rmdir sendfile stat statfs
        statx truncate umask unlink unlinkat write writev""",
    "memory": "brk madvise membarrier mprotect mremap msync munmap",
    "waiting": """clock_nanosleep epoll_create epoll_create1 epoll_ctl epoll_pwait epoll_pwait2
        epoll_wait eventfd eventfd2 nanosleep pause poll ppoll pselect6 restart_syscall sched_yield
        select timerfd_create timerfd_gettime timerfd_settime wait4 waitid""",
    "sockets": """connect getpeername getsockname getsockopt recvfrom recvmsg sendmmsg sendmsg
        sendto setsockopt shutdown""",
    "signals": """alarm getitimer kill rt_sigaction rt_sigpending rt_sigprocmask rt_sigreturn
        rt_sigsuspend rt_sigtimedwait setitimer sigaltstack tgkill tkill""",
    "itself": """arch_prctl clock_getres clock_gettime execve exit exit_group getcpu getegid geteuid
        getgid getgroups getpgrp getpid getppid getpriority getrandom getresgid getresuid getrlimit
        getrusage gettid gettimeofday getuid prctl rseq sched_getaffinity sched_getparam
        sched_getscheduler set_robust_list set_tid_address setrlimit sysinfo time times uname""",
    "dropping root": "capget capset setgroups setresgid setresuid",
}

BOT_PID = 2
CLONE_VFORK, CLONE_THREAD = 0x4000, 0x10000
FUTEX_COMMAND, FUTEX_PRIVATE, FUTEX_CLOCK_REALTIME = 0x7F, 0x80, 0x100
FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET, FUTEX_WAKE_BITSET = 0, 1, 9, 10
SHARED_ANONYMOUS, MAP_HUGETLB = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, 0x40000
MREMAP_MAYMOVE = 1
FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC),
    *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
    *(fcntl.F_GETLK, linux.F_OFD_GETLK),
)
LOCKING_FCNTLS = (fcntl.F_SETLK, fcntl.F_SETLKW, linux.F_OFD_SETLK, linux.F_OFD_SETLKW)
EXTENDED_ATTRIBUTES = ("listxattr", "llistxattr", "flistxattr")
IOCTLS = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD, termios.TCGETS)


@cache
def compiled_filter() -> bytes:
    """The filter as a BPF program, which is how bubblewrap takes it."""
    # "Not implemented" makes libraries fall back on older calls: clone for clone3, for one.
    rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for names in ALWAYS_ALLOWED.values():
        for name in names.split():
            rules.add_rule(ALLOW, name)

    # Threads, but no child processes, whose CPU time and memory the referee would miss.
    # A thread that suspends its parent would look like waiting for the disk.
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, CLONE_THREAD | CLONE_VFORK, CLONE_THREAD))
    rules.add_rule(ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, CLONE_THREAD, 0))
    for name in ("fork", "vfork"):
        rules.add_rule(ERRNO(errno.EPERM), name)

    # Its own limits, and not those of its init process, which may have the same user.
    for pid in (0, BOT_PID):
        rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, pid))

    # A real lock on a library that two bots both have would be seen by the other. A bot is one
    # process, so it has nobody to lock out: locking succeeds, and does nothing.
    rules.add_rule(ERRNO(0), "flock")
    for command in LOCKING_FCNTLS:
        rules.add_rule(ERRNO(0), "fcntl", Arg(1, EQ, command))
    # Whoever may write to /dev/null may set its times, which every other bot could read.
    rules.add_rule(ERRNO(0), "utimensat")
    # Copying a file goes on after this error, and not after the usual one.
    for name in EXTENDED_ATTRIBUTES:
        rules.add_rule(ERRNO(errno.ENOTSUP), name)

    # Any mapping but shared anonymous huge pages, which the supervisor could not count.
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS, MAP_HUGETLB):
        rules.add_rule(ALLOW, "mmap", Arg(3, MASKED_EQ, flag, 0))

    # Of the shared futexes, only those that the supervisor answers.
    rules.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_PRIVATE, FUTEX_PRIVATE))
    for command in (FUTEX_WAIT, FUTEX_WAKE, FUTEX_WAIT_BITSET, FUTEX_WAKE_BITSET):
        rules.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_COMMAND, command))

    for name in ("socket", "socketpair"):
        rules.add_rule(ALLOW, name, Arg(0, EQ, socket.AF_UNIX))
    for name, commands in (("fcntl", FCNTLS), ("ioctl", IOCTLS)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))
    return _export(rules)


@cache
def supervised_filter() -> bytes:
    """A second filter, which sends some of the calls that the first allows to the supervisor."""
    rules = pyseccomp.SyscallFilter(ALLOW)
    rules.add_rule(NOTIFY, "futex", Arg(1, MASKED_EQ, FUTEX_PRIVATE, 0))
    rules.add_rule(NOTIFY, "mmap", Arg(3, MASKED_EQ, SHARED_ANONYMOUS, SHARED_ANONYMOUS))
    rules.add_rule(NOTIFY, "mremap", Arg(3, MASKED_EQ, MREMAP_MAYMOVE, MREMAP_MAYMOVE))
    # `prlimit` makes this call just before a bot starts afresh. It waits in it while /bot is
    # filled, and gives up if the runner has been killed.
    rules.add_rule(NOTIFY, "prlimit64", Arg(1, EQ, resource.RLIMIT_CORE))
    return _export(rules)


@cache
def init_filter() -> bytes:
    """For the init process of a forked bot, which has only to wait and report."""
    rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
    for name in ("brk", "close", "exit_group", "mmap", "munmap", "sendmsg", "wait4"):
        rules.add_rule(ALLOW, name)
    return _export(rules)


@cache
def number(name: str) -> int:
    """The system call's number on this CPU."""
    return int(pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name))


def _export(rules: pyseccomp.SyscallFilter) -> bytes:
    with TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
