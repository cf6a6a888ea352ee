package dev.freshet.adsa.meter;

import dev.freshet.engine.plan.Plan;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.log.DurableFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * What a staging area has learnt of itself: the sums from which the model's parameters follow.
 *
 * <pre>
 * fit     = version (1 byte), subject, taken at, slowest rate, fastest rate, tallies, checksum
 * subject = the plan's digest; since version 3, then a space and its tuning's digest
 * </pre>
 */
public final class ModelFit {
    public static final int ENOUGH_SECONDS = 3;
    public static final int ENOUGH_COMMITS = 30;

    private static final int LEAST_TURNOVERS = 5;
    private static final int VERSION = 3;
    private static final String FILE = "fit";

    private final String subject;
    private final Range range;
    private final MeterTallies tallies;

    /** When the last slice ended, and the extremes among the slices' rates, in rows a second. */
    public record Range(long takenAtMillis, long slowestRate, long fastestRate) {
        Range with(Range other) {
            return new Range(
                    Math.max(takenAtMillis, other.takenAtMillis),
                    Math.min(slowestRate, other.slowestRate),
                    Math.max(fastestRate, other.fastestRate));
        }
    }

    public ModelFit(String subject, Range range, MeterTallies tallies) {
        this.subject = subject;
        this.range = range;
        this.tallies = tallies;
    }

    /** The fit of several times of one plan together. */
    public static ModelFit sum(Collection<ModelFit> parts) {
        MeterTallies all = new MeterTallies();
        parts.forEach(part -> all.add(part.tallies));
        return new ModelFit(
                parts.stream().map(part -> part.subject).findAny().orElse(""),
                parts.stream().map(ModelFit::range).reduce(Range::with).orElse(new Range(0, 0, 0)),
                all);
    }

    /** The fit that was saved in a data folder, unless there is none for this plan. */
    public static Optional<ModelFit> savedIn(Path folder, Plan plan) {
        Path file = folder.resolve(FILE);
        try {
            return Optional.of(read(DurableFiles.readChecked(file, VERSION, "the saved fit")))
                    .filter(fit -> fit.subject.startsWith(digest(plan)));
        } catch (NoSuchFileException neverSaved) {
            return Optional.empty();
        } catch (DamagedBytesException e) {
            throw new FreshetException(
                    Fault.INTEGRITY, file + ": " + e.getMessage() + ", or delete it: the next run measures anew", e);
        } catch (IOException e) {
            throw new FreshetException(Fault.ENVIRONMENT, file + ": " + Messages.reason(e), e);
        }
    }

    /** The mean rate of all sources together. */
    public double rowsPerSecond() {
        return tallies.rowsPerSecond();
    }

    /** The mean age of rows at their commit. */
    public double meanAgeSeconds() {
        return tallies.meanAgeSeconds();
    }

    public Instant takenAt() {
        return Instant.ofEpochMilli(range.takenAtMillis());
    }

    /** Whether any row was seen all the way to its commit. If not, nothing can be predicted. */
    public boolean sawRows() {
        return rowsPerSecond() > 0 && tallies.commits() > 0 && tallies.showRowsAtATable();
    }

    /** Whether rows passed through in a small part of the measured time. If not, it shows a backlog and no steady state. */
    public boolean isSteady() {
        return sawRows() && !tallies.showBacklog() && LEAST_TURNOVERS * meanAgeSeconds() <= tallies.seconds();
    }

    /** If not, its costs still hold, but its waits do not. */
    public boolean isTunedAs(Plan plan) {
        return subject.equals(subject(plan, true)) || subject.equals(digest(plan));
    }

    public boolean hasEnough() {
        return sawRows() && Math.round(tallies.seconds()) >= ENOUGH_SECONDS && tallies.commits() >= ENOUGH_COMMITS;
    }

    public Range range() {
        return range;
    }

    public MeterTallies tallies() {
        return tallies;
    }

    public void saveIn(Path folder) throws IOException {
        DurableFiles.writeChecked(folder.resolve(FILE), write(new ByteWriter().writeByte(VERSION)));
    }

    ByteWriter write(ByteWriter out) {
        out.writeString(subject)
                .writeUnsigned(range.takenAtMillis())
                .writeUnsigned(range.slowestRate())
                .writeUnsigned(range.fastestRate());
        tallies.write(out);
        return out;
    }

    static ModelFit read(ByteReader in) {
        ModelFit fit = new ModelFit(
                in.readString(),
                new Range(in.readUnsigned(), in.readUnsigned(), in.readUnsigned()),
                MeterTallies.read(in));
        in.expectEnd();
        return fit;
    }

    /** What a fit is of. With {@code paced}, groups keep to their {@code every}. */
    public static String subject(Plan plan, boolean paced) {
        List<String> groups = plan.pipeline().groups().stream()
                .map(group -> group.name() + " " + group.maxRows() + " " + (paced ? group.every() : Duration.ZERO))
                .sorted()
                .toList();
        return digest(plan) + " " + Digest.hex(plan.pipeline().engine().workers() + " " + groups);
    }

    private static String digest(Plan plan) {
        return Digest.hex(plan.fingerprints().toString());
    }
}
