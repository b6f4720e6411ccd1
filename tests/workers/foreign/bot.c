// A bot with no library at all: HTTP/2, gRPC and Protocol Buffers as docs/protocol.md has them.
// It plays the first legal move. A test may define ACT, which runs before each move.
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#ifndef ACT
#define ACT
#endif

enum { DATA = 0, HEADERS = 1, RESET = 3, SETTINGS = 4, PING = 6, WINDOW_UPDATE = 8 };
enum { ACK = 1, END_STREAM = 1, END_HEADERS = 4 };
typedef unsigned char byte;
typedef struct { byte *at, *end; } Span;

static int referee;
static byte inbox[1 << 22], reply[1 << 13];

static void transfer(int sending, void *bytes, size_t size) {
    for (ssize_t done; size; size -= done, bytes = (byte *)bytes + done)
        if ((done = sending ? write(referee, bytes, size) : read(referee, bytes, size)) <= 0) exit(0);
}

static void frame(int type, int flags, int stream, void *payload, size_t size) {
    byte head[9] = {size >> 16, size >> 8, size, type, flags, 0, 0, 0, stream};
    transfer(1, head, 9);
    transfer(1, payload, size);
}

static byte *header(byte *at, char *name, char *value) {
    return at + sprintf((char *)at, "%c%c%s%c%s", 0, (int)strlen(name), name, (int)strlen(value), value);
}

// The message begins at reply + 5, after gRPC's prefix.
static void send_reply(size_t size) {
    memcpy(reply, (byte[]){0, 0, 0, size >> 8, size}, 5);
    frame(DATA, 0, 1, reply, 5 + size);
}

static size_t varint(Span *span) {
    size_t value = 0;
    for (int shift = 0;; shift += 7) {
        value |= (size_t)(*span->at & 127) << shift;
        if (*span->at++ < 128) return value;
    }
}

// Moves past the next field with this number, and returns its bytes, or an empty span.
static Span field(Span *span, size_t number) {
    while (span->at < span->end) {
        size_t tag = varint(span), type = tag & 7;
        size_t size = type == 2 ? varint(span) : type == 1 ? 8 : type == 5 ? 4 : 0;
        byte *start = span->at;
        span->at += size;
        if (type == 0) varint(span);
        if (tag >> 3 == number) return (Span){start, span->at};
    }
    return (Span){0};
}

static void answer(Span batch) {
    byte *at = reply + 8;
    for (Span turn; (turn = field(&batch, 2)).at;) {
        ACT;
        Span again = turn, table = field(&again, 1), move = field(&turn, 2);
        int digits = table.end - table.at, letters = move.end - move.at;
        at = mempcpy(at, (byte[]){1 << 3 | 2, 3 + digits + letters, 1 << 3}, 3);
        at = mempcpy(at, table.at, digits);
        at = mempcpy(at, (byte[]){2 << 3 | 2, letters}, 2);
        at = mempcpy(at, move.at, letters);
    }
    size_t size = at - reply - 8;
    memcpy(reply + 5, (byte[]){2 << 3 | 2, size | 128, size >> 7}, 3);
    send_reply(3 + size);
}

static void send_hello(void) {
    struct sockaddr_un address = {AF_UNIX};
    strcpy(address.sun_path, getenv("CARDPIT_REFEREE") + strlen("unix:"));
    referee = socket(AF_UNIX, SOCK_STREAM, 0);
    if (connect(referee, (struct sockaddr *)&address, sizeof address)) exit(1);
    transfer(1, "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 24);
    frame(SETTINGS, 0, 0, "", 0);
    byte *at = header(header(reply, ":method", "POST"), ":scheme", "http");
    at = header(header(at, ":path", "/cardpit.v1.Referee/Play"), ":authority", "localhost");
    at = header(header(at, "content-type", "application/grpc"), "te", "trailers");
    frame(HEADERS, END_HEADERS, 1, reply, at - reply);
    memcpy(reply + 5, (byte[]){1 << 3 | 2, 2, 1 << 3, 1}, 4);
    send_reply(4);
}

int main(void) {
    setbuf(stdout, NULL);
    send_hello();
    for (size_t held = 0;;) {
        byte head[9];
        transfer(0, head, 9);
        size_t size = head[0] << 16 | head[1] << 8 | head[2];
        int type = head[3], flags = head[4];
        transfer(0, inbox + held, size);
        if (type == RESET || (type == HEADERS && flags & END_STREAM)) return 0;
        if ((type == SETTINGS || type == PING) && !(flags & ACK))
            frame(type, ACK, 0, inbox + held, type == PING ? size : 0);
        if (type != DATA || !size) continue;
        for (int stream = 0; stream < 2; stream++)
            frame(WINDOW_UPDATE, 0, stream, (byte[]){0, size >> 16, size >> 8, size}, 4);
        for (held += size; held >= 5;) {
            size_t whole = 5 + (inbox[2] << 16 | inbox[3] << 8 | inbox[4]);
            if (held < whole) break;
            Span batch = field(&(Span){inbox + 5, inbox + whole}, 2);
            if (batch.at) answer(batch);
            memmove(inbox, inbox + whole, held -= whole);
        }
    }
}
