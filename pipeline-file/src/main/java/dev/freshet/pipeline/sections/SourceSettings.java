package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.NamingRules;
import dev.freshet.pipeline.Place;
import dev.freshet.pipeline.Setting;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.spec.FileFormat;
import dev.freshet.records.spec.SourceSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** An entry of {@code sources}. */
public record SourceSettings(
        Place place, SourceSpec spec, FileFormat format, Optional<LiveSource> live, Optional<Integer> maxRejects) {
    private static final Form TYPE = Form.textSuchAs(
            "boolean",
            "int",
            "bigint",
            "decimal(12,2)",
            "double",
            "varchar(100)",
            "text",
            "bytes",
            "date",
            "timestamp",
            "instant",
            "json");

    static final Form FORM = Form.keys()
            .optional(
                    "columns",
                    Form.named(TYPE),
                    "Each column's type, which may end in: not null. Only a copybook can stand in for them.")
            .optional(
                    "key", Form.names(), "A row replaces the last one with its key. With no key, rows only accumulate.")
            .optional(
                    "order_by",
                    Form.text(),
                    "A column, or _source_time. A change that is older by it than its key's last is ignored.")
            .optional(
                    "max_rejects",
                    Form.integer(),
                    "The source is paused while more of its rows than this stand rejected.")
            .optional("format", FormatSettings.FORM, "How to read this source's files.")
            .optional("tail", Form.text(), "Files for freshet agent to follow, such as logs/*.csv.")
            .optional("spool", Form.text(), "The folder of the C library's spool, for freshet agent to ship.")
            .optional("mysql", LiveSource.MySql.FORM, "A table for freshet agent to copy and follow.")
            .optional("kafka", LiveSource.Kafka.FORM, "A topic for freshet agent to follow.");

    public SourceSettings with(SourceSpec other) {
        return new SourceSettings(place, other, format, live, maxRejects);
    }

    /** The table that a keyed source follows, from which all its current rows can be read at any time. */
    public Optional<LiveSource.MySql> keyedTable() {
        return live.filter(kind -> spec.isKeyed() && kind instanceof LiveSource.MySql)
                .map(LiveSource.MySql.class::cast);
    }

    static SourceSettings read(Setting.Entry entry) {
        String name = NamingRules.identifier(entry.key());
        Setting source = entry.value();
        List<Setting> keyColumns = source.find("key").map(Setting::items).orElse(List.of());
        NamingRules.requireDistinct(keyColumns);
        List<String> key = keyColumns.stream().map(Setting::text).toList();
        FileFormat format = FormatSettings.read(source);
        FixedFormat fixed = format.fixed();
        Schema schema = fixed != null && source.find("columns").isEmpty()
                ? FixedSettings.schema(source, fixed.layout(), key)
                : schema(source.get("columns"), key);
        for (Setting column : keyColumns) {
            if (!schema.has(column.text())) {
                throw column.error("no column " + quote(column.text()) + " in " + name
                        + suggestion(column.text(), schema.names()));
            }
        }
        return new SourceSettings(
                entry.key().place(),
                new SourceSpec(
                        name, schema, key, source.find("order_by").map(column -> orderBy(column, source, schema, key))),
                format.withTimeUnits(TimeUnits.read(source.section("format"), schema)),
                LiveSource.of(source),
                source.find("max_rejects").map(most -> most.integer(0, Integer.MAX_VALUE)));
    }

    private static String orderBy(Setting column, Setting source, Schema schema, List<String> key) {
        String name = column.text();
        if (key.isEmpty()) {
            throw column.error("order_by orders the changes of each key; give the source a key");
        } else if (source.find("mysql").isPresent()) {
            throw column.error("a followed table's changes come in the order of their commits; leave order_by out");
        } else if (name.equals(NamingRules.SOURCE_TIME)) {
            return name;
        } else if (!schema.has(name)) {
            throw column.error("no column " + quote(name) + suggestion(name, schema.names()));
        } else if (key.contains(name) || schema.field(name).type().equals(Type.JSON)) {
            throw column.error(quote(name) + " cannot tell which change of a key is older; name a time or a version");
        }
        return name;
    }

    private static Schema schema(Setting columns, List<String> key) {
        List<Setting.Entry> entries = columns.entries();
        if (entries.isEmpty() || entries.size() > Limits.MAX_COLUMNS) {
            throw columns.error("a source has 1 to " + Limits.MAX_COLUMNS + " columns, not " + entries.size());
        }
        NamingRules.requireDistinct(entries.stream().map(Setting.Entry::key).toList());
        List<Field> fields = new ArrayList<>();
        for (Setting.Entry column : entries) {
            String name = NamingRules.column(column.key());
            if (name.equalsIgnoreCase(NamingRules.OP) || name.equalsIgnoreCase(NamingRules.SOURCE_TIME)) {
                throw column.key().error("every source has " + name + " already; leave it out of columns");
            }
            Field field = column.value().parse(declaration -> Field.of(name, declaration));
            fields.add(key.contains(name) ? new Field(name, field.type(), false) : field);
        }
        return new Schema(fields);
    }
}
