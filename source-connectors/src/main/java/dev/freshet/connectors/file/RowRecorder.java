package dev.freshet.connectors.file;

import dev.freshet.records.Messages;
import dev.freshet.records.block.Changes;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notes the rows of a keyless source's file as they are sent. The file is sent even if that cannot be done. */
final class RowRecorder implements AutoCloseable {
    private record Recording(FingerprintFolder folder, FingerprintFolder.Writer list, RowFingerprints fingerprints) {}

    private final SourceFile file;
    private final Consumer<String> notices;
    private final Optional<SentRows> earlier;
    private @Nullable FingerprintFolder unopened;
    private @Nullable Recording recording;

    private RowRecorder(SourceFile file, Optional<SentRows> earlier, boolean records, Consumer<String> notices) {
        this.file = file;
        this.earlier = earlier;
        this.notices = notices;
        this.unopened = file.resendTerms()
                .fingerprints()
                .filter(folder -> records && !file.settings().source().isKeyed())
                .map(FingerprintFolder::new)
                .orElse(null);
    }

    static RowRecorder fromStart(SourceFile file, Consumer<String> notices) {
        return new RowRecorder(file, Optional.empty(), true, notices);
    }

    /** If the rows so far were not noted, the others are not either. */
    static RowRecorder after(FileCursor.Mark sent, SourceFile file, Consumer<String> notices) {
        return new RowRecorder(file, sent.rows(), sent.rows().isPresent(), notices);
    }

    /** Returns the list with these rows, if there is one. */
    Optional<SentRows> record(Changes changes) {
        try {
            if (unopened != null) {
                recording = open(unopened);
                unopened = null;
            }
            if (recording == null
                    || !recording.fingerprints().suit(changes.rows().schema())) {
                return Optional.empty();
            }
            for (long fingerprint : recording.fingerprints().of(changes)) {
                recording.list().add(fingerprint);
            }
            return Optional.of(recording.list().flush());
        } catch (IOException e) {
            unopened = null;
            close();
            notices.accept(Messages.printable(file.path().toString()) + ": its rows cannot be noted in "
                    + file.resendTerms().fingerprints().orElseThrow() + " (" + Messages.reason(e)
                    + "), so it will be refused if it changes other than by growing");
            return Optional.empty();
        }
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

    private Recording open(FingerprintFolder folder) throws IOException {
        FingerprintFolder.Writer list = earlier.isPresent()
                ? folder.append(earlier.get())
                : folder.create(file.settings().source().schema());
        return new Recording(folder, list, new RowFingerprints(list.columns));
    }
}
