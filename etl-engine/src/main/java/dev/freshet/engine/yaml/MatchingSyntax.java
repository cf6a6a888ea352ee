package dev.freshet.engine.yaml;

import static dev.freshet.engine.yaml.StepSyntax.atLeastOne;
import static dev.freshet.engine.yaml.StepSyntax.names;
import static dev.freshet.engine.yaml.StepSyntax.newColumn;
import static dev.freshet.engine.yaml.StepSyntax.pairs;

import dev.freshet.engine.logical.Operation;
import dev.freshet.engine.logical.Operation.Lookup.Missing;
import dev.freshet.engine.logical.Operation.NamePair;
import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Keys;
import dev.freshet.pipeline.Setting;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The syntax of the steps that match rows with those of another step, and of the dimensions that they look in. */
final class MatchingSyntax {
    private enum JoinKind {
        INNER,
        LEFT
    }

    private static final String MATCH = "Each column of this input, and the column of the other that it must equal.";

    private static final Form JOIN = Form.keys()
            .required("with", Form.text(), "The source or step on the right.")
            .required("match", Form.named(Form.text()), MATCH)
            .optional("kind", Form.choice(JoinKind.class), "Whether rows with no match stay; inner by default.")
            .optional(StepSyntax.ALGORITHM, Form.text(), StepSyntax.ALGORITHM_MEANING);

    private static final Keys FOREIGN_KEY = Form.keys()
            .required("in", Form.text(), "The source or step to look in.")
            .required("match", Form.named(Form.text()), MATCH);

    private static final Form LOOKUP = FOREIGN_KEY
            .required("take", Form.listOrNamed(Form.text()), "The columns to add.")
            .optional("at", Form.text(), "The column whose time picks the version of a dimension.")
            .optional("missing", Form.choice(Missing.class), "What to do where nothing matches; reject by default.");

    private static final Form DIMENSION = Form.keys()
            .required("surrogate_key", Form.text(), "The new column that numbers the versions.")
            .optional("time", Form.text(), "The column that says when a change was made.")
            .optional("history", Form.names(), "A change in these opens a new version.")
            .optional("previous", Form.names(), "Each of these gets a column with its previous value.");

    static final List<StepSyntax> STEPS = List.of(
            new StepSyntax("join", "SQL's join over the current rows.", JOIN, MatchingSyntax::join),
            new StepSyntax(
                    "foreign_key",
                    "Rejects rows that match no row of another step.",
                    FOREIGN_KEY,
                    MatchingSyntax::foreignKey),
            new StepSyntax("lookup", "Enriches each row as it arrives.", LOOKUP, MatchingSyntax::lookup),
            new StepSyntax(
                    "dimension",
                    "Keeps a slowly changing dimension of a keyed input.",
                    DIMENSION,
                    MatchingSyntax::dimension));

    private MatchingSyntax() {}

    private static Operation join(Setting settings) {
        JoinKind kind =
                settings.find("kind").map(name -> name.choice(JoinKind.class)).orElse(JoinKind.INNER);
        return new Operation.Join(settings.get("with").placed(), match(settings), kind == JoinKind.LEFT);
    }

    private static Operation foreignKey(Setting settings) {
        return new Operation.ForeignKey(settings.get("in").placed(), match(settings));
    }

    private static Operation lookup(Setting settings) {
        Setting take = settings.get("take");
        String remedy = "name at least one column; to check only that a row is there, use foreign_key";
        return new Operation.Lookup(
                settings.get("in").placed(),
                match(settings),
                atLeastOne(pairs(take, Setting::placed, StepSyntax::newColumn), take, remedy),
                settings.find("at").map(Setting::placed),
                settings.find("missing").map(name -> name.choice(Missing.class)).orElse(Missing.REJECT),
                settings.section("missing").place());
    }

    private static Operation dimension(Setting settings) {
        return new Operation.Dimension(
                newColumn(settings.get("surrogate_key")),
                settings.find("time").map(Setting::placed),
                names(settings, "history"),
                names(settings, "previous"));
    }

    private static Set<NamePair> match(Setting settings) {
        Setting match = settings.get("match");
        String remedy = "name at least one pair of columns, as in {customer_id: id}";
        return new LinkedHashSet<>(atLeastOne(pairs(match, Setting::placed, Setting::placed), match, remedy));
    }
}
