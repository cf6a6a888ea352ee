package dev.freshet.adsa.http;

import dev.freshet.records.net.HttpRefusal;

/** The answer to a request. */
record Reply(int status, String contentType, String body) {
    static Reply of(HttpRefusal refusal) {
        return new Reply(refusal.status(), "text/plain", refusal.getMessage() + "\n");
    }
}
