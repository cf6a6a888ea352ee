package dev.freshet.connectors.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.connectors.file.FileCursor.Ending;
import dev.freshet.connectors.file.FileCursor.Mark;
import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.RecordChunk;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.bytes.Digest;
import dev.freshet.records.spec.FileFormat;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ForkJoinTask;

/** Reads a file from any position, and knows the hash of all its content before that. */
final class HashingReader implements AutoCloseable {
    /** Takes a chunk, its changes, and the mark that stands once they are sent. */
    interface ChunkSink {
        void accept(RecordChunk chunk, Changes changes, Mark mark) throws InterruptedException;
    }

    private static final int HASH_BYTES = 16;

    private final SourceFile file;
    private final byte[] salt;
    private final MessageDigest digest = Digest.sha256();
    private ChangeReader reader;

    HashingReader(CheckedFile checked) {
        this.file = checked.file();
        this.salt = checked.salt().getBytes(UTF_8);
        this.reader = ChangeReader.open(file.path(), file.settings(), digest);
    }

    /** It is replaced by each move backwards. */
    ChangeReader reader() {
        return reader;
    }

    void readRest(ChunkSink sink) throws InterruptedException {
        FilePosition start = reader.position();
        RecordChunk chunk = reader.nextChunk();
        ForkJoinTask<Changes> parsing = null;
        while (chunk != null) {
            FilePosition end = reader.position();
            String hash = hashSoFar();
            RecordChunk next = reader.nextChunk();
            Changes changes = parsing == null ? chunk.parse() : parsing.join();
            // Another thread parses the next chunk while this one is sent.
            parsing = next == null ? null : ForkJoinTask.adapt(next::parse).fork();
            Ending open = changes.rows().isEmpty() ? Ending.OPEN_SCRAP : Ending.OPEN_ROW;
            Ending ending = next != null ? Ending.PARTWAY : chunk.endsLine() ? Ending.WHOLE : open;
            sink.accept(chunk, changes, new Mark(hash, end, start, ending));
            start = end;
            chunk = next;
        }
    }

    void moveTo(FilePosition position) {
        if (reader.position().offset() > position.offset()) {
            moveToStart();
        }
        if (!reader.skipTo(position)) {
            throw replaced();
        }
    }

    void moveToStart() {
        reader.close();
        digest.reset();
        reader = ChangeReader.open(file.path(), file.settings(), digest);
    }

    String hashSoFar() {
        return hash(digest);
    }

    /** If the file starts with what a mark stands for as an {@link UndecodedPrefix}: that mark as today's, and the reader at its end. */
    Optional<Mark> migrate(Mark released) {
        FileFormat format = file.settings().format();
        return UndecodedPrefix.of(file.path(), format, released.end())
                .filter(prefix -> hash(prefix.digest()).equals(released.hash()))
                .map(prefix -> {
                    moveTo(prefix.end());
                    FilePosition lastChunk = UndecodedPrefix.of(file.path(), format, released.lastChunk())
                            .orElseThrow(this::replaced)
                            .end();
                    return new Mark(hashSoFar(), prefix.end(), lastChunk, released.ending());
                });
    }

    private String hash(MessageDigest content) {
        return HexFormat.of().formatHex(Digest.copyOf(content).digest(salt), 0, HASH_BYTES);
    }

    FreshetException replaced() {
        return new FreshetException(
                FreshetException.Fault.INPUT,
                Messages.printable(file.path().toString()) + " was replaced while it was being read; send it again");
    }

    @Override
    public void close() {
        reader.close();
    }
}
