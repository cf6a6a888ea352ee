package dev.freshet.engine.expr.functions;

import dev.freshet.engine.expr.syntax.ExpressionException;
import dev.freshet.engine.expr.typed.ParameterType;
import dev.freshet.engine.expr.typed.TypedNode;
import dev.freshet.records.Messages;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The declaration of a function.
 *
 * @param names the canonical one first
 * @param required how many of the parameters must be given
 * @param repeats whether the last parameter may be given any number of times
 */
public record SqlFunction(
        List<String> names, List<ParameterType> parameters, int required, boolean repeats, Body body) {
    /** Builds the node for a call whose arguments fit the parameters. */
    @FunctionalInterface
    interface Body {
        TypedNode build(BoundCall call);
    }

    /** Declares a function under names that are separated by spaces. */
    static SqlFunction function(String names, Body body, ParameterType... parameters) {
        return new SqlFunction(List.of(names.split(" ")), List.of(parameters), parameters.length, false, body);
    }

    SqlFunction optionally(ParameterType... more) {
        List<ParameterType> all =
                Stream.concat(parameters.stream(), Stream.of(more)).toList();
        return new SqlFunction(names, all, required, repeats, body);
    }

    SqlFunction repeating() {
        return new SqlFunction(names, parameters, required, true, body);
    }

    public TypedNode call(List<TypedNode> arguments, ZoneId zone, int offset) {
        String name = names.get(0);
        if (arguments.size() < required || (!repeats && arguments.size() > parameters.size())) {
            throw new ExpressionException(
                    offset, Messages.quote(name) + " takes " + arity() + ", not " + arguments.size());
        }
        List<TypedNode> accepted = new ArrayList<>();
        for (TypedNode argument : arguments) {
            accepted.add(parameters
                    .get(Math.min(accepted.size(), parameters.size() - 1))
                    .accept(argument, name, zone));
        }
        return body.build(new BoundCall(name, accepted, zone, offset));
    }

    private String arity() {
        String most = repeats ? " or more" : required == parameters.size() ? "" : " to " + parameters.size();
        return required + most + (required == 1 && most.isEmpty() ? " argument" : " arguments");
    }
}
