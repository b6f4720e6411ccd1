"""The seccomp filter: the system calls that a bot may make. All others fail."""

import errno
import fcntl
import mmap
import os
import socket
import termios
from functools import cache

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

# Left out on purpose: locks, leases, inotify, keyrings, mincore and System V IPC, by which two
# sandboxes could talk; memfd, whose memory no limit counts; and whatever lowers a process's
# priority, which would let a bot stall a match while seeming to wait for a core.
ALWAYS_ALLOWED = {
    "files": """access chdir chmod close close_range creat dup dup2 dup3 faccessat faccessat2 fchdir
        fchmod fchmodat fdatasync fstat fstatfs fsync ftruncate getcwd getdents getdents64 lseek
        lstat mkdir mkdirat newfstatat open openat pipe pipe2 pread64 preadv pwrite64 pwritev read
        readlink readlinkat readv rename renameat renameat2 rmdir sendfile stat statfs statx
        truncate umask unlink unlinkat utimensat write writev""",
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
        getrusage gettid gettimeofday getuid prctl prlimit64 rseq sched_getaffinity sched_getparam
        sched_getscheduler set_robust_list set_tid_address setrlimit sysinfo time times uname""",
    "dropping root": "capget capset setgroups setresgid setresuid",
}

CLONE_VFORK, CLONE_THREAD = 0x4000, 0x10000
FUTEX_PRIVATE, FUTEX_COMMAND, FUTEX_WAIT, FUTEX_WAIT_BITSET = 0x80, 0x7F, 0, 9
FCNTLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC),
    *(fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL),
)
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

    # Memory that is both shared and anonymous passes the data limit.
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        rules.add_rule(ALLOW, "mmap", Arg(3, MASKED_EQ, flag, 0))

    # A shared futex in a library that two bots have both mapped would let one wake the other.
    # Joining a thread needs the waiting half.
    rules.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_PRIVATE, FUTEX_PRIVATE))
    for command in (FUTEX_WAIT, FUTEX_WAIT_BITSET):
        rules.add_rule(ALLOW, "futex", Arg(1, MASKED_EQ, FUTEX_COMMAND, command))

    for name in ("socket", "socketpair"):
        rules.add_rule(ALLOW, name, Arg(0, EQ, socket.AF_UNIX))
    for name, commands in (("fcntl", FCNTLS), ("ioctl", IOCTLS)):
        for command in commands:
            rules.add_rule(ALLOW, name, Arg(1, EQ, command))

    with os.fdopen(os.memfd_create("filter"), "w+b") as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
