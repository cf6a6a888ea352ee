package dev.freshet.adsa.alerts;

/** One alert as it is posted: its id, which is the same in every replay, and its JSON. */
record AlertNotice(String id, String body) {}
