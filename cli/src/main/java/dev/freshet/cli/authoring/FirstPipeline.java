package dev.freshet.cli.authoring;

import static java.util.stream.Collectors.joining;

import dev.freshet.formats.infer.InferredSource;
import dev.freshet.formats.infer.InferredSource.InferredColumn;
import dev.freshet.formats.infer.SurveyedFile;
import dev.freshet.records.Messages;
import dev.freshet.records.spec.Dialect;
import dev.freshet.records.spec.FileFormat;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A commented pipeline that copies sample files into tables. */
public final class FirstPipeline {
    private static final int REMARK_COLUMN = 36;

    private final Map<String, List<SurveyedFile>> files;
    private final List<InferredSource> sources = new ArrayList<>();

    /** Each argument is FILE or SOURCE=FILE. */
    public FirstPipeline(List<String> arguments, @Nullable Charset encoding) {
        files = SampleFiles.bySource(arguments, encoding);
        files.forEach((name, alike) -> sources.add(InferredSource.of(name, alike)));
    }

    public List<String> warnings() {
        return sources.stream().flatMap(source -> source.warnings().stream()).toList();
    }

    public List<String> lines() {
        InferredSource first = sources.get(0);
        List<String> lines = new ArrayList<>();
        lines.add("# Save this as " + first.name() + ".yaml, and load the files with:");
        lines.add("#   freshet load " + first.name() + ".yaml " + loadArguments());
        lines.add("name: " + yaml(first.name()));
        lines.add(remarked("# timezone: Europe/Berlin", "for times with no offset; UTC by default"));
        lines.add(remarked("# warehouse:", "by default an embedded DuckDB"));
        lines.add(remarked("#   url: ${WAREHOUSE_URL}", "such as jdbc:mysql://localhost/dw?user=etl"));
        lines.addAll(List.of("", "sources:"));
        sources.forEach(source -> describe(source, lines));
        Optional<InferredColumn> grouping = first.columns().stream()
                .filter(column -> column.type().isText() && isPlain(column.name()))
                .findFirst();
        lines.addAll(List.of("", "# Steps check, reshape, join and total rows on their way. For example:"));
        lines.addAll(List.of("# steps:", "#   " + first.name() + "_totals:", "#     from: " + yaml(first.name())));
        lines.add("#     aggregate: {by: [" + grouping.map(InferredColumn::name).orElse("")
                + "], values: {row_count: count(*)}}");
        lines.addAll(List.of("", "tables:"));
        sources.forEach(source -> lines.add("  " + yaml(source.name()) + ": {from: " + yaml(source.name()) + "}"));
        lines.add("#   " + first.name() + "_totals: {from: " + first.name() + "_totals}");
        return lines;
    }

    private static void describe(InferredSource source, List<String> lines) {
        lines.add("  " + yaml(source.name()) + ":");
        if (source.key().isEmpty()) {
            lines.add(remarked(
                    "    # key: [" + yaml(source.likelyKey()) + "]",
                    "with a key, a row replaces the last one with that key"));
        } else {
            String key = source.key().stream().map(FirstPipeline::yaml).collect(joining(", "));
            lines.add(remarked("    key: [" + key + "]", "a guess: check that it identifies a row"));
        }
        List<String> settings = settings(source.format());
        if (!settings.isEmpty()) {
            lines.add("    format: {" + String.join(", ", settings) + "}");
        }
        lines.add("    columns:");
        for (InferredColumn column : source.columns()) {
            lines.add(remarked("      " + yaml(column.name()) + ": " + column.type(), column.remark()));
        }
    }

    private static List<String> settings(FileFormat format) {
        List<String> settings = new ArrayList<>();
        if (!format.header()) {
            settings.add("header: false");
        }
        if (format.delimiter() != null) {
            settings.add("delimiter: " + (format.delimiter() == '\t' ? "tab" : "\"" + format.delimiter() + "\""));
        }
        if (format.decimalMark() != null) {
            settings.add("decimal_mark: \"" + format.decimalMark() + "\"");
        }
        if (format.dateOrder() != null) {
            settings.add("date_order: " + format.dateOrder().name().toLowerCase(Locale.ROOT));
        }
        if (format.encoding() != null) {
            settings.add("encoding: " + format.encoding().name());
        }
        settings.addAll(settings(format.dialect()));
        return settings;
    }

    private static List<String> settings(Dialect dialect) {
        List<String> settings = new ArrayList<>();
        if (dialect.escapes() != null) {
            settings.add("escape: " + (dialect.escapes() ? "'\\'" : "none"));
        }
        if (dialect.quote() != null) {
            settings.add("quote: "
                    + (dialect.quote() == Dialect.NO_QUOTE
                            ? "none"
                            : yaml(dialect.quote().toString())));
        }
        if (dialect.nulls() != null) {
            settings.add("nulls: "
                    + dialect.nulls().stream().map(FirstPipeline::yaml).toList());
        }
        if (dialect.footer() != null) {
            settings.add("footer: " + dialect.footer());
        }
        return settings;
    }

    private String loadArguments() {
        return printable(files.entrySet().stream()
                .flatMap(source -> source.getValue().stream().map(file -> source.getKey() + "=" + file.path()))
                .map(word -> word.matches("[\\p{L}\\p{N}_=./-]+") ? word : "'" + word.replace("'", "'\\''") + "'")
                .collect(joining(" ")));
    }

    private static String remarked(String line, String remark) {
        return line + " ".repeat(Math.max(2, REMARK_COLUMN - line.length())) + "# " + printable(remark);
    }

    /** YAML refuses some characters even in a comment, and others would end it. */
    private static String printable(String text) {
        return Messages.printable(text).replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
    }

    private static boolean isPlain(String name) {
        return name.matches("[\\p{L}_][\\p{L}\\p{N}_]*") && !name.matches("(?i)null|true|false");
    }

    private static String yaml(String name) {
        return isPlain(name) ? name : "'" + name.replace("'", "''").replace("${", "$${") + "'";
    }
}
