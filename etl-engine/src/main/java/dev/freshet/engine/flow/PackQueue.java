package dev.freshet.engine.flow;

import dev.freshet.engine.flow.driver.QueueElement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue with one writer and a head for each reader, so that fan-out copies nothing. The scheduler's lock guards it.
 *
 * <p>Its slots come in linked pages. A new page is sized from how much the queue grew while the last one filled: a
 * burst takes few allocations, and a calm queue shrinks back to one small page.
 */
final class PackQueue {
    static final int SMALLEST_PAGE = 8;
    static final int LARGEST_PAGE = 4_096;

    private static final int SLOT_BYTES = 8;

    private final QueueMemory memory;
    private final List<Consumer<QueueElement>> readers = new ArrayList<>();
    private Page last;
    private int filled;
    private int length;
    private int lengthWhenPageBegan;

    PackQueue(QueueMemory memory) {
        this.memory = memory;
        this.last = new Page(SMALLEST_PAGE);
    }

    /** Adds a reader, before anything is written. It is told of each arrival, so that it need not watch the queue. */
    Head newHead(Consumer<QueueElement> onArrival) {
        readers.add(onArrival);
        return new Head(readers.size() == 1);
    }

    boolean hasReaders() {
        return !readers.isEmpty();
    }

    void add(QueueElement delivery) {
        memory.hold(delivery);
        last.slots[filled] = delivery;
        last.unread[filled++] = readers.size();
        length++;
        if (filled == last.slots.length) {
            int growth = length - lengthWhenPageBegan;
            last.next = new Page(Math.max(SMALLEST_PAGE, Math.min(LARGEST_PAGE, 2 * growth)));
            last = last.next;
            filled = 0;
            lengthWhenPageBegan = length;
        }
        for (Consumer<QueueElement> reader : readers) {
            reader.accept(delivery);
        }
    }

    /** One reader's place in the queue. */
    final class Head {
        private final boolean carriesRejects;
        private Page page = last;
        private int slot;

        private Head(boolean carriesRejects) {
            this.carriesRejects = carriesRejects;
        }

        /** True of one head of each queue, so that a reject is passed on once. */
        boolean carriesRejects() {
            return carriesRejects;
        }

        @Nullable
        QueueElement peek() {
            return page.slots[slot];
        }

        void advance() {
            QueueElement delivery = Objects.requireNonNull(peek());
            boolean lastReader = --page.unread[slot] == 0;
            if (lastReader) {
                page.slots[slot] = null;
                memory.release(delivery);
                length--;
            }
            if (++slot == page.slots.length) {
                memory.add(lastReader ? (long) -SLOT_BYTES * slot : 0);
                page = Objects.requireNonNull(page.next);
                slot = 0;
            }
        }
    }

    private final class Page {
        final @Nullable QueueElement[] slots;
        final int[] unread;

        @Nullable
        Page next;

        Page(int size) {
            slots = new QueueElement[size];
            unread = new int[size];
            memory.add((long) SLOT_BYTES * size);
        }
    }
}
