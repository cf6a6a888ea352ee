package dev.freshet.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.file.FileCursor.Ending;
import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.connectors.file.FileOutcome.State;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.Chunk;
import dev.freshet.formats.Position;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.block.ChangesBuilder;
import dev.freshet.records.block.Snapshot;
import dev.freshet.records.bytes.Digest;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Compares one file with what the staging area has of it, and sends the rest. */
final class FileFeed implements AutoCloseable {
    /** Makes what is sent of a chunk's changes. */
    private interface Labelling {
        Changes label(Chunk chunk, Changes changes, Mark mark);
    }

    private static final int HASH_BYTES = 16;

    private final SourceFile file;
    private final byte[] salt;
    private final Channel channel;
    private final Consumer<String> notices;
    private final boolean keyed;
    private final MessageDigest digest = Digest.sha256();
    private ChangeReader reader;
    /** The marks of other contents, which every cursor carries along. */
    private FileCursor others;

    FileFeed(CheckedFile checked, Channel channel, Consumer<String> notices) {
        this.file = checked.file();
        this.salt = checked.salt().getBytes(UTF_8);
        this.channel = channel;
        this.notices = notices;
        this.keyed = file.settings().source().isKeyed();
        this.others = channel.cursor()
                .map(text -> FileCursor.parse(text, file.path()))
                .orElse(FileCursor.NOTHING);
        this.reader = ChangeReader.open(file.path(), file.settings(), digest);
    }

    /** Sends, and tells the callback after each block how many of the file's bytes are read. */
    State sendWhatIsNew(LongConsumer progress) throws InterruptedException {
        boolean known = !others.marks().isEmpty();
        Mark sent = longestMatch();
        // To a keyed source, content that comes back is news: it undoes what came between. So only the latest counts.
        others = keyed ? FileCursor.NOTHING : sent == null ? others : others.without(sent);
        if (file.snapshot().isPresent()) {
            return sendSnapshot(file.snapshot().get(), sent, progress);
        } else if (sent == null) {
            moveToStart();
            reader.notices().forEach(notices);
            sendRest(progress);
            return known ? State.CHANGED : State.NEW;
        }
        moveTo(sent.end());
        if (sent.ending().isOpen()) {
            settleOpenLine(sent);
        }
        sendRest(progress);
        if (channel.progress().sentRows() == 0) {
            return State.ALREADY_LOADED;
        }
        reader.notices().forEach(notices);
        return sent.ending() == Ending.PARTWAY ? State.RESUMED : State.GROWN;
    }

    @Override
    public void close() {
        reader.close();
    }

    /** A snapshot goes on where a crash stopped it. Otherwise it is sent whole, unless it is the very last one again. */
    private State sendSnapshot(Snapshot terms, @Nullable Mark sent, LongConsumer progress) throws InterruptedException {
        boolean resumes = sent != null && sent.ending() == Ending.PARTWAY;
        if (!resumes) {
            if (sent != null && reader.nextChunk(1) == null) {
                return State.ALREADY_LOADED;
            }
            moveToStart();
        }
        reader.notices().forEach(notices);
        Position start = reader.position();
        sendRest(
                progress,
                (chunk, changes, mark) -> changes.as(new Snapshot.Part(
                        terms,
                        !resumes && mark.lastChunk().equals(start),
                        mark.ending() != Ending.PARTWAY,
                        chunk.keysOf(changes.unreadable()))));
        if (reader.position().equals(start)) {
            Changes none = new ChangesBuilder(
                            file.sourceName(),
                            file.path().toString(),
                            file.settings().source().schema())
                    .build();
            send(
                    none.as(new Snapshot.Part(terms, !resumes, true, none.rows())),
                    new Mark(hashSoFar(), start, start, Ending.WHOLE));
        }
        return resumes ? State.RESUMED : State.NEW;
    }

    /** Of the contents that were sent, the longest that the file starts with. */
    private @Nullable Mark longestMatch() {
        Mark longest = null;
        List<Mark> marks = new ArrayList<>(others.marks());
        marks.sort(Comparator.comparingLong(mark -> mark.end().offset()));
        for (Mark mark : marks) {
            if (reader.skipTo(mark.end()) && hashSoFar().equals(mark.hash())) {
                longest = mark;
            }
        }
        return longest;
    }

    /** The last line had no line end when it was sent. If it has more text now, it was sent before it was complete. */
    private void settleOpenLine(Mark sent) throws InterruptedException {
        if (sent.ending() == Ending.OPEN_SCRAP && !reader.readsLines()) {
            // What follows is the rest of a record, and cannot be read as the start of one.
            if (reader.skipTo(new Position(sent.end().offset() + 1, sent.end().line()))) {
                moveTo(sent.lastChunk());
            }
            return;
        }
        Chunk rest = reader.nextChunk(1);
        if (rest == null || rest.isBlank()) {
            return;
        }
        moveTo(sent.lastChunk());
        if (sent.ending() == Ending.OPEN_SCRAP) {
            return;
        }
        String finding = "was loaded before it was complete";
        if (keyed) {
            notices.accept(Messages.printable(file.path().toString()) + ": line "
                    + sent.lastChunk().line() + " " + finding + ", and is loaded again");
            return;
        }
        Chunk line = reader.nextChunk(1);
        if (line == null) {
            throw replaced();
        }
        Changes refused = line.refuse("the line " + finding
                + ", and a source with no key cannot replace a row; mend that row in the warehouse");
        send(
                refused,
                new Mark(
                        hashSoFar(),
                        reader.position(),
                        sent.lastChunk(),
                        line.endsLine() ? Ending.WHOLE : Ending.OPEN_ROW));
    }

    private void sendRest(LongConsumer progress) throws InterruptedException {
        sendRest(progress, (chunk, changes, mark) -> changes);
    }

    private void sendRest(LongConsumer progress, Labelling labelling) throws InterruptedException {
        Position start = reader.position();
        Chunk chunk = reader.nextChunk();
        while (chunk != null) {
            Position end = reader.position();
            String hash = hashSoFar();
            Chunk next = reader.nextChunk();
            Changes changes = chunk.parse();
            Ending open = changes.rows().isEmpty() ? Ending.OPEN_SCRAP : Ending.OPEN_ROW;
            Ending ending = next != null ? Ending.PARTWAY : chunk.endsLine() ? Ending.WHOLE : open;
            Mark mark = new Mark(hash, end, start, ending);
            send(labelling.label(chunk, changes, mark), mark);
            progress.accept(reader.fileBytesRead());
            start = end;
            chunk = next;
        }
    }

    private void send(Changes changes, Mark mark) throws InterruptedException {
        channel.send(changes, others.with(mark).format());
    }

    private void moveTo(Position position) {
        if (reader.position().offset() > position.offset()) {
            moveToStart();
        }
        if (!reader.skipTo(position)) {
            throw replaced();
        }
    }

    private FreshetException replaced() {
        return new FreshetException(
                FreshetException.Fault.INPUT,
                Messages.printable(file.path().toString()) + " was replaced while it was being read; send it again");
    }

    private void moveToStart() {
        reader.close();
        digest.reset();
        reader = ChangeReader.open(file.path(), file.settings(), digest);
    }

    private String hashSoFar() {
        try {
            return HexFormat.of().formatHex(((MessageDigest) digest.clone()).digest(salt), 0, HASH_BYTES);
        } catch (CloneNotSupportedException e) {
            throw new AssertionError("the JDK's SHA-256 can be cloned", e);
        }
    }
}
