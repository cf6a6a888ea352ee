package dev.freshet.connectors.file;

import dev.freshet.regulator.internal.DirectSender;
import dev.freshet.regulator.internal.Endpoint;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sends files in the order given, and returns once the warehouse has them.
 *
 * <p>There is no spool, since a file can be read again. Each file is a sender of its own, named by its source and its
 * real path, and each block carries a {@link FileCursor}. The staging area hands back the last one, so a later run
 * sends only what it lacks. The {@linkplain SourceFile#asSnapshot snapshots} of a source share one sender.
 */
public final class FileSender {
    private final SendChannel.Opener channels;

    /** A sender that reads flat out. It gives up once the staging area has been out of reach for the patience. */
    public FileSender(Endpoint stagingArea, Duration patience) {
        this(sender -> new RegulatorChannel(DirectSender.connect(stagingArea, sender, patience)));
    }

    /** The same, with a listener that {@linkplain DirectSender#watchStalls hears why} the staging area cannot load. */
    public FileSender(Endpoint stagingArea, Duration patience, Consumer<String> stalls) {
        this(name -> {
            DirectSender sender = DirectSender.connect(stagingArea, name, patience);
            sender.watchStalls(stalls);
            return new RegulatorChannel(sender);
        });
    }

    /** A sender to something else that remembers cursors. */
    public FileSender(SendChannel.Opener channels) {
        this.channels = channels;
    }

    /** The same sender, but it reads at most so many rows ahead of what the warehouse has committed. */
    public FileSender withLeadLimit(long leadRows) {
        return new FileSender(sender -> new LeadLimitedChannel(channels.open(sender), leadRows));
    }

    /** Throws what {@link #send} would for a file that cannot be read or has no usable header. It needs no service. */
    public static void check(List<SourceFile> files) {
        files.forEach(CheckedFile::of);
    }

    /** Checks every file, and only then sends them. There is an outcome for each, in the same order. */
    public List<FileOutcome> send(List<SourceFile> files, SendListener listener) throws InterruptedException {
        List<CheckedFile> checked = files.stream().map(CheckedFile::of).toList();
        try (FileShipment shipment = new FileShipment(
                channels,
                listener,
                checked.stream().mapToLong(CheckedFile::bytes).sum())) {
            for (CheckedFile file : checked) {
                shipment.stage(file);
            }
            return shipment.awaitLoaded();
        }
    }
}
