package dev.freshet.connectors.resend;

import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.RecordChunk;
import dev.freshet.formats.input.FilePosition;
import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import dev.freshet.records.spec.SourceSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notes the rows of a keyless source's file as they are sent. The file is sent even if that cannot be done. */
public final class RowRecorder implements AutoCloseable {
    private record Recording(FingerprintFolder folder, FingerprintFolder.Writer list, RowFingerprints fingerprints) {}

    private static final int MANY_LINES = 64;

    private final SourceSpec source;
    private final Consumer<String> notices;
    private final Optional<SentRows> earlier;
    private @Nullable FingerprintFolder unopened;
    private @Nullable Recording recording;

    private RowRecorder(
            Optional<Path> folder, SourceSpec source, Optional<SentRows> earlier, Consumer<String> notices) {
        this.source = source;
        this.earlier = earlier;
        this.notices = notices;
        this.unopened =
                source.isKeyed() ? null : folder.map(FingerprintFolder::new).orElse(null);
    }

    public static RowRecorder fromStart(Optional<Path> folder, SourceSpec source, Consumer<String> notices) {
        return new RowRecorder(folder, source, Optional.empty(), notices);
    }

    /** If the earlier rows were not noted, the others are not either. */
    public static RowRecorder after(
            Optional<SentRows> earlier, Optional<Path> folder, SourceSpec source, Consumer<String> notices) {
        return new RowRecorder(earlier.isPresent() ? folder : Optional.empty(), source, earlier, notices);
    }

    /** Returns the list with these rows, if there is one. */
    public Optional<SentRows> record(Changes changes) {
        FingerprintFolder folder = recording != null ? recording.folder() : unopened;
        if (folder == null) {
            return Optional.empty();
        }
        try {
            if (recording == null) {
                unopened = null;
                FingerprintFolder.Writer list =
                        earlier.isPresent() ? folder.append(earlier.get()) : folder.create(source.schema());
                recording = new Recording(folder, list, new RowFingerprints(list.columns));
            }
            if (!recording.fingerprints().suit(source.schema())) {
                return Optional.empty();
            }
            for (long fingerprint : recording.fingerprints().of(changes)) {
                recording.list().add(fingerprint);
            }
            return Optional.of(recording.list().flush());
        } catch (IOException e) {
            close();
            notices.accept("the rows of source " + source.name() + " cannot be noted in " + folder.path() + " ("
                    + Messages.reason(e) + "), so a file that is edited cannot be compared with what was sent");
            return Optional.empty();
        }
    }

    /** Notes the rows from where the reader stands up to the end of a record. The caller checks that it stands there afterwards. */
    public Optional<SentRows> recordUpTo(ChangeReader reader, FilePosition end) {
        Optional<SentRows> list = Optional.empty();
        while (reader.position().offset() < end.offset()) {
            // A record may have many lines, so the chunks shrink well before the end in order not to pass it.
            long records = (end.line() - reader.position().line()) / MANY_LINES;
            RecordChunk chunk = reader.nextChunk((int) Math.max(1, Math.min(records, Integer.MAX_VALUE)));
            list = chunk == null ? Optional.empty() : record(chunk.parse());
            if (list.isEmpty()) {
                break;
            }
        }
        return list;
    }

    @Override
    public void close() {
        Recording ended = recording;
        recording = null;
        if (ended != null) {
            try (FingerprintFolder.Writer list = ended.list()) {
                ended.folder().tidyAfter(list.flush());
            } catch (IOException e) {
                notices.accept("cannot tidy " + ended.folder().path() + ": " + Messages.reason(e));
            }
        }
    }
}
