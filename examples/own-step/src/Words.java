import dev.freshet.engine.step.Blueprint;
import dev.freshet.engine.step.Pacing;
import dev.freshet.engine.step.StepContext;
import dev.freshet.engine.step.StepKind;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.regex.Pattern;

/** {@code words: COLUMN} turns each row into a row for every word in that column. */
public final class Words implements StepKind {
    private static final Pattern WORD = Pattern.compile("\\p{L}+");

    @Override
    public String name() {
        return "words";
    }

    @Override
    public Blueprint plan(StepContext step) {
        Field text = step.input().column(step.settings());
        if (!text.type().isText()) {
            throw step.settings().error("words needs a text column, not one of type " + text.type());
        }
        return Blueprint.over(step.input())
                .reads(List.of(text.name()))
                .suppressesAll()
                .creates(new Field("word", Type.TEXT, false), List.of(text.name()))
                .paced(Pacing.IRREGULAR)
                .runs(context -> (port, rows, out) -> {
                    PackBuilder words = new PackBuilder(context.schema());
                    for (int row = 0; row < rows.size(); row++) {
                        var found = WORD.matcher(rows.column(text.name()).getString(row));
                        while (found.find()) {
                            words.column(0).appendString(found.group());
                            // Keeping the sign makes updates and deletes work.
                            words.endRow(rows.isRetraction(row), rows.cause(row));
                        }
                    }
                    out.emit(words.build());
                });
    }
}
