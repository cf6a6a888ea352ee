package dev.freshet.formats.infer;

import dev.freshet.formats.ChangeReader;
import dev.freshet.formats.ReadSettings;
import dev.freshet.formats.input.SettingNeededException;
import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.Dialect;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * The dialect that files show or ask for, once their columns have types.
 *
 * @param doubt for the user, where a setting is only the likelier of two
 */
record SettledDialect(Dialect dialect, Optional<String> doubt) {
    /** Goes by the first file that settles something. */
    static SettledDialect of(List<SurveyedFile> files, InferredSource source) {
        for (SurveyedFile file : files) {
            SettledDialect found = of(file.path(), source.settings());
            if (!found.dialect.equals(source.format().dialect())) {
                if (found.dialect.footerRows() != source.format().dialect().footerRows()) {
                    files.forEach(other -> found.requireSameFooter(file, other, source));
                }
                return found;
            }
        }
        return new SettledDialect(source.format().dialect(), Optional.empty());
    }

    static SettledDialect of(Path file, ReadSettings settings) {
        try {
            return new SettledDialect(ChangeReader.check(file, settings).dialect(), Optional.empty());
        } catch (FreshetException e) {
            if (e.getCause() instanceof SettingNeededException needed) {
                return new SettledDialect(
                        needed.withLikelierSetting(settings.format()).dialect(),
                        Optional.of(e.getMessage() + ". The first is taken: check it"));
            }
            // Any other fault is for the reading of its rows to report.
            return new SettledDialect(settings.format().dialect(), Optional.empty());
        }
    }

    /** A footer would cost a file that has none its last row. */
    private void requireSameFooter(SurveyedFile asking, SurveyedFile other, InferredSource source) {
        Dialect open = new Dialect(dialect.escapes(), dialect.quote(), dialect.nulls(), null);
        if (other.under(open)
                        .settledFormat(source.settings().source())
                        .dialect()
                        .footerRows()
                != dialect.footerRows()) {
            throw new FreshetException(
                    FreshetException.Fault.INPUT,
                    Messages.printable(asking.path().toString()) + " ends with totals, and "
                            + Messages.printable(other.path().toString())
                            + " does not end alike; give them sources of their own, as SOURCE=FILE");
        }
    }
}
