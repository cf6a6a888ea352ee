package dev.freshet.pipeline.sections;

import static dev.freshet.records.Messages.quote;
import static dev.freshet.records.Messages.suggestion;

import dev.freshet.pipeline.Form;
import dev.freshet.pipeline.Keys;
import dev.freshet.pipeline.Setting;
import dev.freshet.pipeline.copybook.Copybook;
import dev.freshet.pipeline.copybook.Copybook.BinarySize;
import dev.freshet.records.FreshetException;
import dev.freshet.records.fixed.FixedField;
import dev.freshet.records.fixed.FixedFormat;
import dev.freshet.records.fixed.FixedFormat.BadNumbers;
import dev.freshet.records.fixed.FixedFormat.Floats;
import dev.freshet.records.fixed.FixedFormat.WidthUnit;
import dev.freshet.records.fixed.FixedLayout;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The part of a source's {@code format} that describes fixed-width records. */
final class FixedSettings {
    private static final List<String> OF_COPYBOOKS = List.of("binary_size", "byte_order", "floats", "bad_numbers");
    private static final List<String> OF_EITHER = List.of("record", "width_unit");

    static final Keys KEYS = Form.keys()
            .optional("copybook", Form.text(), "The COBOL copybook that describes each record.")
            .optional("widths", Form.listOrNamed(Form.integer()), "Of plain fixed-width text: each field's width.")
            .optional("record", Form.choice(FixedFormat.Framing.class), "What tells one record from the next.")
            .optional("width_unit", Form.choice(WidthUnit.class), "What widths count in UTF-8; bytes by default.")
            .optional("binary_size", Form.choice(BinarySize.class), "Whose rule gives the size of a COMP field.")
            .optional(
                    "byte_order", Form.choice(Order.class), "Of COMP-5, COMP-1 and COMP-2; big in EBCDIC, else little.")
            .optional(
                    "floats",
                    Form.choice(Floats.class),
                    "How COMP-1 and COMP-2 are stored; ieee, unless an EBCDIC file leaves doubt.")
            .optional("bad_numbers", Form.choice(BadNumbers.class), "What a malformed number does; reject by default.");

    private enum Order {
        BIG,
        LITTLE
    }

    private FixedSettings() {}

    static Optional<FixedFormat> read(Setting source) {
        Setting format = source.section("format");
        boolean copybook = format.find("copybook").isPresent();
        if (!copybook) {
            refuse(format, OF_COPYBOOKS, "needs a copybook");
            if (format.find("widths").isEmpty()) {
                refuse(format, OF_EITHER, "needs a copybook or widths");
                return Optional.empty();
            }
        }
        refuse(format, List.of("syntax", "delimiter"), "is not for fixed-width records");
        refuse(format, copybook ? List.of("widths") : List.of(), "cannot stand beside a copybook");
        FixedLayout layout = copybook ? copybook(source) : widths(format.get("widths"), source.get("columns"));
        source.find("columns").ifPresent(columns -> requireFields(columns, layout));
        return Optional.of(new FixedFormat(
                layout,
                choice(format, "record", FixedFormat.Framing.class).orElse(null),
                choice(format, "byte_order", Order.class)
                        .map(order -> order == Order.BIG ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                        .orElse(null),
                choice(format, "floats", Floats.class).orElse(null),
                choice(format, "bad_numbers", BadNumbers.class).orElse(BadNumbers.REJECT),
                choice(format, "width_unit", WidthUnit.class).orElse(WidthUnit.BYTES)));
    }

    /** The columns of a source that leaves them to its copybook. */
    static Schema schema(Setting source, FixedLayout layout, List<String> key) {
        if (layout.fields().size() > Limits.MAX_COLUMNS) {
            throw source.error("the copybook has " + layout.fields().size() + " fields, and a source at most "
                    + Limits.MAX_COLUMNS + " columns; name those that you need under columns");
        }
        return new Schema(layout.columns().stream()
                .map(column -> new Field(column.name(), column.type(), !key.contains(column.name())))
                .toList());
    }

    private static FixedLayout copybook(Setting source) {
        Setting format = source.get("format");
        // A spool is written on the machine that the agent runs on, which is no mainframe.
        BinarySize usual = source.find("spool").isPresent() ? BinarySize.GNUCOBOL : BinarySize.IBM;
        BinarySize sizes = choice(format, "binary_size", BinarySize.class).orElse(usual);
        Setting copybook = format.get("copybook");
        Path file = copybook.path();
        try {
            return Copybook.read(file, sizes);
        } catch (FreshetException e) {
            throw copybook.error(e.getMessage());
        }
    }

    /** A width for each column in their order, or for each field by name. */
    private static FixedLayout widths(Setting widths, Setting columns) {
        List<Setting.Entry> named = widths.isMapping() ? widths.entries() : columns.entries();
        List<Setting> sizes =
                widths.isMapping() ? named.stream().map(Setting.Entry::value).toList() : widths.items();
        if (sizes.size() != named.size() || sizes.isEmpty()) {
            throw widths.error("there are " + sizes.size() + " widths for "
                    + columns.entries().size() + " columns");
        }
        List<Map.Entry<String, Integer>> fields = new ArrayList<>();
        int room = FixedLayout.MAX_LENGTH;
        for (int i = 0; i < sizes.size(); i++) {
            int width = sizes.get(i).integer(1, room);
            fields.add(Map.entry(named.get(i).name(), width));
            room -= width;
        }
        return FixedLayout.ofWidths(fields);
    }

    private static void requireFields(Setting columns, FixedLayout layout) {
        List<String> names = layout.fields().stream().map(FixedField::name).toList();
        List<String> loose = names.stream().map(FixedSettings::loosely).toList();
        for (Setting.Entry column : columns.entries()) {
            if (!loose.contains(loosely(column.name()))) {
                throw column.key()
                        .error("the record has no field " + quote(column.name()) + suggestion(column.name(), names));
            }
        }
    }

    private static String loosely(String name) {
        return name.toLowerCase(Locale.ROOT).replace('-', '_');
    }

    private static <E extends Enum<E>> Optional<E> choice(Setting format, String key, Class<E> choices) {
        return format.find(key).map(setting -> setting.choice(choices));
    }

    private static void refuse(Setting format, List<String> keys, String why) {
        for (Setting.Entry entry : format.entries()) {
            if (keys.contains(entry.name())) {
                throw entry.key().error(entry.name() + " " + why);
            }
        }
    }
}
