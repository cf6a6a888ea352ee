package dev.freshet.engine.flow;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TaskGaugeTest {
    private static final long SECOND = 1_000_000_000;

    private long arrived;

    private final FlowTask task = new FlowTask("step", 0) {
        @Override
        boolean hasWork() {
            return false;
        }

        @Override
        long waitingRows() {
            return arrived - rowsIn;
        }

        @Override
        void begin() {}

        @Override
        boolean work() {
            return true;
        }

        @Override
        void finish() {}
    };
    private final TaskGauge gauge = new TaskGauge(task, 0);

    @Test
    void rowsAreWeightedByTimeAndAnEmptyPositionIsChargedToTheNext() {
        endPosition(1, 0);
        arrived = 10;
        endPosition(4, 10);

        TaskGauge.Reading reading = gauge.read(9 * SECOND);
        assertThat(reading.rowSeconds()).isEqualTo(30);
        assertThat(reading.work().count()).isEqualTo(1);
        assertThat(reading.work().sumY()).isEqualTo(2);
        assertThat(reading.logWork().meanX()).isEqualTo(Math.log(10));
        assertThat(reading.logWork().meanY()).isEqualTo(Math.log(2e9));
        assertThat(reading.output().yPerX()).isEqualTo(0.5);
        assertThat(gauge.read(10 * SECOND).work().count()).isZero();
    }

    private void endPosition(long atSecond, long rows) {
        gauge.countUntil(atSecond * SECOND);
        task.rowsIn += rows;
        task.rowsOut += rows / 2;
        task.busyNanos += SECOND;
        task.completedPosition++;
        gauge.stepEnded();
    }
}
