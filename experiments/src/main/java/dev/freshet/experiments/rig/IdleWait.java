package dev.freshet.experiments.rig;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Keeps one side of a contest from paying for what the side before left behind: compiling, purging, writing pages out. */
public final class IdleWait {
    private static final double MOST_LOAD = 0.05;
    private static final Duration LOOK = Duration.ofMillis(300);
    private static final int MOST_LOOKS = 30;

    private IdleWait() {}

    /** Returns once the machine's processors are nearly idle, or have failed to become so for some seconds. */
    public static void await() {
        OperatingSystemMXBean machine = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        // Each reading is of the time since the one before.
        machine.getCpuLoad();
        for (int look = 0; look < MOST_LOOKS; look++) {
            LockSupport.parkNanos(LOOK.toNanos());
            if (machine.getCpuLoad() <= MOST_LOAD) {
                return;
            }
        }
    }
}
