package dev.freshet.engine.step;

import static dev.freshet.records.Messages.quote;

import dev.freshet.engine.sort.Scratch;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.Messages;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * The ways in which a step can be computed offline.
 *
 * @param blocking the first is the one to prefer
 * @param forced the setting that names the one to use
 */
public record Algorithms(List<Blocking> blocking, Optional<Setting> forced) {
    /** The name for the step's own operator, which finds what it remembers by key and puts out changes as they come. */
    public static final String STREAMING = "hash";

    /** An algorithm that needs its input to end. */
    public record Blocking(String name, BiFunction<OperatorContext, Scratch, BlockingOperator> factory) {}

    public Algorithms {
        List<String> names = Stream.concat(
                        Stream.of(STREAMING), blocking.stream().map(Blocking::name))
                .toList();
        forced.ifPresent(setting -> {
            if (!names.contains(setting.text())) {
                throw setting.error(
                        "no algorithm " + quote(setting.text()) + Messages.suggestion(setting.text(), names));
            }
        });
    }

    /** The blocking algorithm that is forced or preferred; none where the streaming one is forced. */
    public Optional<Blocking> wanted() {
        return blocking.stream()
                .filter(algorithm -> forced.isEmpty() || forced.get().text().equals(algorithm.name()))
                .findFirst();
    }
}
