package dev.freshet.adsa.ingest;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/** The bytes that all connections together may have in flight. It serves them in turn, so none is starved. */
final class CreditPool {
    private final Map<SenderSession, Integer> asking = new LinkedHashMap<>();
    private final long wholeBytes;
    private long freeBytes;

    CreditPool(long bytes) {
        this.wholeBytes = bytes;
        this.freeBytes = bytes;
    }

    void ask(SenderSession session, int bytes) {
        asking.put(session, bytes);
        serve();
    }

    void withdraw(SenderSession session) {
        asking.remove(session);
        serve();
    }

    void repay(int bytes) {
        freeBytes += bytes;
        serve();
    }

    private void serve() {
        while (!asking.isEmpty()) {
            Iterator<Map.Entry<SenderSession, Integer>> queue =
                    asking.entrySet().iterator();
            Map.Entry<SenderSession, Integer> first = queue.next();
            // A block that is larger than a small heap's pool has it to itself.
            if (Math.min(first.getValue(), wholeBytes) > freeBytes) {
                return;
            }
            queue.remove();
            freeBytes -= first.getValue();
            first.getKey().grant();
        }
    }
}
