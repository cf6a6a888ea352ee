package dev.freshet.records;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class BackgroundThreadTest {
    private final List<FreshetException> failures = new CopyOnWriteArrayList<>();

    @Test
    void closingWaitsForTheEndEvenWhenTheCallerIsInterrupted() {
        AtomicBoolean ended = new AtomicBoolean();
        BackgroundThread thread = start(() -> {
            try {
                new CountDownLatch(1).await();
            } finally {
                ended.set(true);
            }
        });

        Thread.currentThread().interrupt();
        thread.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ended).isTrue();
        assertThat(failures).isEmpty();
    }

    @Test
    void anErrorAndAnInterruptThatNobodyAskedForAreReported() {
        start(() -> {
                    throw new StackOverflowError();
                })
                .join();
        start(() -> {
                    throw new InterruptedException();
                })
                .join();

        assertThat(failures)
                .extracting(FreshetException::getMessage)
                .containsExactly(
                        "the sweeper failed: java.lang.StackOverflowError",
                        "the sweeper failed: java.lang.InterruptedException");
    }

    private BackgroundThread start(BackgroundThread.Work work) {
        return BackgroundThread.of("sweeper", work, failures::add).start();
    }
}
