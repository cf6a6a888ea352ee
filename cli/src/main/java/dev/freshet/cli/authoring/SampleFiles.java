package dev.freshet.cli.authoring;

import dev.freshet.formats.infer.SurveyedFile;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts sample files into sources, and names those. */
final class SampleFiles {
    private static final int LONGEST_NAME = 50;

    private record Sample(String name, boolean chosen, SurveyedFile file) {
        /** The same for sales-1.csv and sales-2.csv. */
        String family() {
            return chosen ? name : name.replaceFirst("[\\d_]+$", "");
        }
    }

    private SampleFiles() {}

    /** Each argument is FILE or SOURCE=FILE. Files share a source if they are alike, and named alike but for numbers. */
    static Map<String, List<SurveyedFile>> bySource(List<String> arguments, @Nullable Charset encoding) {
        List<List<Sample>> groups = new ArrayList<>();
        for (String argument : arguments) {
            Sample sample = sample(argument, encoding);
            groupOf(sample, groups).add(sample);
        }
        Map<String, List<SurveyedFile>> sources = new LinkedHashMap<>();
        for (List<Sample> group : groups) {
            String wanted =
                    group.size() == 1 ? group.get(0).name() : group.get(0).family();
            String name = wanted;
            for (int n = 2; sources.containsKey(name); n++) {
                name = wanted + "_" + n;
            }
            sources.put(name, group.stream().map(Sample::file).toList());
        }
        return sources;
    }

    private static List<Sample> groupOf(Sample sample, List<List<Sample>> groups) {
        for (List<Sample> group : groups) {
            Sample first = group.get(0);
            if (first.family().equals(sample.family()) && first.file().isLike(sample.file())) {
                return group;
            } else if (first.chosen() && sample.chosen() && first.name().equals(sample.name())) {
                throw new FreshetException(
                        Fault.USAGE,
                        sample.file().path() + " has other columns than "
                                + first.file().path() + "; give it a source of its own");
            }
        }
        List<Sample> group = new ArrayList<>();
        groups.add(group);
        return group;
    }

    private static Sample sample(String argument, @Nullable Charset encoding) {
        boolean chosen = argument.matches("[^/=]+=.+") && !Files.exists(Path.of(argument));
        int equals = chosen ? argument.indexOf('=') : -1;
        Path path = Path.of(argument.substring(equals + 1));
        SurveyedFile file = SurveyedFile.of(path, encoding);
        String stem = String.valueOf(path.getFileName()).replaceFirst("(?i)(\\.[a-z]\\w*)?(\\.gz)?$", "");
        return new Sample(identifier(chosen ? argument.substring(0, equals) : stem), chosen, file);
    }

    /** A name that SQL takes without quotes, and that is not kept for Freshet's own tables. */
    private static String identifier(String text) {
        String name = Normalizer.normalize(text, Normalizer.Form.NFC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "_")
                .replaceFirst("^(.{" + LONGEST_NAME + "}).+", "$1")
                .replaceAll("^_|_$", "");
        return name.isEmpty() ? "data" : name.matches("(\\p{N}|freshet_).*") ? "data_" + name : name;
    }
}
