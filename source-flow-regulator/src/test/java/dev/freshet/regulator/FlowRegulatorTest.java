package dev.freshet.regulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.freshet.records.FreshetException;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.log.LocalDisk;
import dev.freshet.records.net.Addresses;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.internal.SpoolOutbox;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client while the staging area is down. */
class FlowRegulatorTest {
    private static final Schema SALES = Schema.parse("note: text", "id: bigint not null", "amount: decimal(6,2)");
    private static final String LARGE = "x".repeat(300_000);

    @TempDir
    Path folder;

    /** Holds a port on which nobody listens. */
    private final Socket nobody = new Socket();

    @BeforeEach
    void reservePort() throws IOException {
        nobody.bind(Addresses.loopback(0));
    }

    @AfterEach
    void freePort() throws IOException {
        nobody.close();
    }

    @Test
    void aTransactionOverTwoSourcesIsOneBlockWithItsCursorAndTime() {
        try (FlowRegulator regulator = builder().open();
                Transaction transaction = regulator.begin()) {
            Source sales = regulator.source("sales", SALES, "id");
            Source days = regulator.source("days", Schema.parse("day: date"));
            transaction.insert(sales, "dropped", 9, 9).cursor("dropped").rollback();
            transaction.insert(sales, "a", 1, 1.5).update(days, LocalDate.of(2026, 2, 3));
            transaction.sourceTime(Instant.parse("2026-02-03T09:00:00.000001999Z"));
            transaction.delete(sales, 2).cursor("42").commit();
            transaction.insert(sales, "never committed", 3, null);
        }
        assertThat(spooled()).hasSize(1);
        List<Changes> changes = spooled().get(0).changes();
        assertThat(changes.get(0).rows()).hasToString("[+[a, 1, 1.50], +[null, 2, null]]");
        assertThat(changes.get(0).notes()).hasToString("[+[0, null, null], +[2, 2026-02-03T09:00:00.000001Z, null]]");
        assertThat(changes.get(1).rows()).hasToString("[+[2026-02-03]]");
        try (FlowRegulator regulator = builder().open()) {
            assertThat(regulator.cursor()).contains("42");
        }
    }

    @Test
    void aValueThatDoesNotFitIsReportedAndOnlyItsRowIsLeftOut() {
        try (FlowRegulator regulator = builder().open()) {
            Source sales = regulator.source("sales", SALES, "id");
            Transaction transaction = regulator.begin().insert(sales, "before", 1, 1);
            assertFails("sales: column amount: 0.001 has more", () -> transaction.insert(sales, "", 2, 0.001));
            assertFails("column amount: 10000", () -> sales.insert("", 2, new BigDecimal("10000")));
            assertFails("column id: NULL is not allowed", () -> transaction.update(sales, "", null, 1));
            assertFails("NULL is not allowed in a key", () -> sales.delete("", null, 1));
            assertFails("a Java String is not", () -> sales.insert("", "2", 1));
            assertFails("too few values", () -> transaction.insert(sales, "", 2));
            assertFails("too many values", () -> transaction.insert(sales, "", 2, 3, 4));
            assertFails("over the limit", () -> sales.insert("x".repeat(8 << 20), 2, 3));
            assertFails("a date is not", () -> transaction.row(sales).putEpochDay(1));
            assertFails(
                    "too large",
                    () -> transaction.row(sales).putNull().putLong(2).putLong(Long.MAX_VALUE));
            transaction.insert(sales, "after", 3, 3).commit();
        }
        assertThat(spooled().get(0).changes().get(0).rows()).hasToString("[+[before, 1, 1.00], +[after, 3, 3.00]]");
    }

    @Test
    void theTypedWriterTakesEveryType() {
        Schema schema = Schema.parse(
                "a: boolean", "b: int", "c: decimal(38,20)", "d: double", "e: text", "f: date", "g: instant");
        try (FlowRegulator regulator = builder().open()) {
            Transaction transaction = regulator.begin();
            RowWriter row = transaction.row(regulator.source("all", schema));
            row.putBoolean(true).putDecimal(700, 2).putDecimal(125, 1).putDouble(0.5);
            assertFails("a row is still open", transaction::commit);
            row.putBytes("Zoë".getBytes(UTF_8), 0, 4).putEpochDay(1).putEpochMicros(1);
            row.insert();
            assertFails("no row is open", row::insert);
            transaction.commit();
        }
        assertThat(spooled().get(0).changes().get(0).rows())
                .hasToString(
                        "[+[true, 7, 12.50000000000000000000, 0.5, Zoë, 1970-01-02, 1970-01-01T00:00:00.000001Z]]");
    }

    @Test
    void numbersOfEveryWidthArriveAsTheyWereGiven() {
        long[] numbers = LongStream.range(0, Long.SIZE)
                .flatMap(bit -> LongStream.of(1L << bit, (1L << bit) - 1, -(1L << bit), -(1L << bit) - 1))
                .toArray();
        try (FlowRegulator regulator = builder().open()) {
            Source source = regulator.source("numbers", Schema.parse("wide: bigint", "narrow: int"));
            Transaction transaction = regulator.begin();
            assertFails(
                    "too large for int", () -> transaction.row(source).putNull().putLong(1L << 31));
            for (long number : numbers) {
                transaction
                        .row(source)
                        .putLong(number)
                        .putLong(number >> Integer.SIZE)
                        .insert();
            }
            transaction.commit();
        }
        var rows = spooled().get(0).changes().get(0).rows();
        assertThat(rows.size()).isEqualTo(numbers.length);
        for (int row = 0; row < numbers.length; row++) {
            assertThat(rows.column(0).getLong(row)).isEqualTo(numbers[row]);
            assertThat(rows.column(1).getLong(row)).isEqualTo(numbers[row] >> Integer.SIZE);
        }
    }

    @Test
    void theTypedWriterAllocatesNothingPerRow() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int rows = 5_000;
        try (FlowRegulator regulator = builder().open()) {
            Source sales = regulator.source("sales", SALES);
            Transaction transaction = regulator.begin();
            long allocated = 0;
            for (int round = 0; round < 2; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (int id = 0; id < rows; id++) {
                    RowWriter row = transaction.row(sales);
                    row.putString("note").putLong(id).putDecimal(id, 1).insert();
                    transaction.commit();
                }
                allocated = threads.getCurrentThreadAllocatedBytes() - before;
                regulator.flush();
            }
            assertThat(allocated).as("bytes, once the buffers have grown").isLessThan(rows);
        }
    }

    @Test
    void aLargeTransactionIsFragmentsWithNothingBetween() {
        try (FlowRegulator regulator = builder().open()) {
            Source sales = regulator.source("sales", SALES);
            Transaction large = regulator.begin();
            for (int id = 0; id < 5; id++) {
                large.insert(sales, LARGE, id, null);
                sales.insert("small", id, null);
            }
            large.cursor("end").commit();
        }
        assertThat(spooled())
                .map(block -> block.changes().get(0).rows().size() + " "
                        + block.header().endsTransaction() + " "
                        + block.header().bookmark().cursor())
                .containsExactly("5 true ", "2 false ", "2 false ", "1 true end");
    }

    @Test
    void aTransactionLargerThanTheSpoolCanOnlyBeRolledBack() {
        try (FlowRegulator regulator = builder().maxSpoolBytes(1 << 20).open()) {
            Source sales = regulator.source("sales", SALES);
            Transaction large = regulator.begin();
            assertFails(
                    "raise maxSpoolBytes",
                    () -> LongStream.range(0, 9).forEach(id -> large.insert(sales, LARGE, id, null)));
            assertFails("roll it back", large::commit);
            large.rollback();
            assertThat(folder).isDirectoryNotContaining("glob:**.tmp");
            large.insert(sales, "small", 1, null).commit();
        }
        assertThat(spooled().get(0).changes().get(0).rows()).hasToString("[+[small, 1, null]]");
    }

    @Test
    void aFullSpoolThrowsAndKeepsAllThatItTook() {
        try (FlowRegulator regulator =
                builder().maxSpoolBytes(1 << 20).whenFull(WhenFull.THROW).open()) {
            Source sales = regulator.source("sales", SALES);
            LongStream.range(0, 4).forEach(id -> sales.insert(LARGE, id, null));
            assertThatThrownBy(() -> sales.insert("one too many", 4, null)).isInstanceOf(SpoolFullException.class);
        }
        assertThat(spooled().stream()
                        .mapToInt(block -> block.changes().get(0).rows().size())
                        .sum())
                .isEqualTo(4);
    }

    @Test
    void misuseIsOneLine() throws InterruptedException {
        FlowRegulator regulator = builder().open();
        Source sales = regulator.source("sales", SALES);
        assertThat(regulator.source("sales", SALES)).isSameAs(sales);
        assertThat(regulator.awaitLoaded(Duration.ZERO)).isFalse();
        assertFails("already declared", () -> regulator.source("sales", Schema.parse("id: int")));
        assertFails("did you mean \"id\"", () -> regulator.source("other", SALES, "idd"));
        assertFails("in use by another", () -> builder().open());
        regulator.close();
        assertFails("is closed", () -> sales.insert("", 1, 1));
        assertFails(
                "is the spool of sender \"till\"",
                () -> FlowRegulator.builder("other", folder)
                        .to(Addresses.loopback(nobody.getLocalPort()))
                        .open());
    }

    private FlowRegulator.Builder builder() {
        return FlowRegulator.builder("till", folder)
                .to(Addresses.loopback(nobody.getLocalPort()))
                .linger(Duration.ofDays(1));
    }

    private List<Block> spooled() {
        try (SpoolOutbox spool = new SpoolOutbox(LocalDisk.lock(folder), "till", 0, 1 << 30)) {
            return LongStream.rangeClosed(1, spool.last().sequence())
                    .mapToObj(sequence -> BlockCodec.read(new ByteReader(spool.read(sequence)), new ChangesCodec()))
                    .toList();
        }
    }

    private static void assertFails(String reason, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(FreshetException.class).hasMessageContaining(reason);
    }
}
