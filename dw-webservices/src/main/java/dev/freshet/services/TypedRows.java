package dev.freshet.services;

import static dev.freshet.records.Messages.quote;

import dev.freshet.records.FreshetException;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.ColumnBuilder;
import dev.freshet.records.pack.PackBuilder;
import dev.freshet.records.pack.RowPack;
import dev.freshet.records.pack.TextParser;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Limits;
import dev.freshet.records.type.Schema;
import dev.freshet.records.type.Type;
import dev.freshet.services.soap.PayloadReader;
import dev.freshet.services.soap.XmlNames;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;

/** Reads the {@code row} elements of one request. A column that is left out, or nil, is NULL. */
final class TypedRows {
    /** XML Schema lets a date name a zone, and many clients always do. The day is the same with or without it. */
    private static final Pattern ZONE_AFTER_DATE = Pattern.compile("(?:Z|[+-]\\d\\d:\\d\\d)$");

    private static final Pattern WHITESPACE = Pattern.compile("\\s+");

    private final Schema schema;
    private final TextParser parser;
    private final Map<String, Integer> columnsByElement = new LinkedHashMap<>();
    private final PackBuilder rows;

    TypedRows(Schema schema, ZoneId zone) {
        this.schema = schema;
        this.parser = new TextParser(zone);
        this.rows = new PackBuilder(schema);
        for (Field field : schema.fields()) {
            columnsByElement.put(XmlNames.escape(field.name()), columnsByElement.size());
        }
    }

    RowPack read(PayloadReader request) throws XMLStreamException {
        int maxRows = Limits.maxPackRows(schema.size());
        long valueBytes = 0;
        do {
            if (rows.size() == maxRows) {
                throw PayloadReader.mistake("a request may hold " + maxRows + " rows of this table; send several");
            }
            valueBytes += readRow(request);
            if (valueBytes > 2L * PayloadReader.MAX_REQUEST_BYTES) {
                throw mistake("the values so far are more than one request may hold; send several");
            }
            rows.endRow();
        } while (request.isAt("row"));
        return rows.build();
    }

    /** Returns the size of the row's values. */
    private long readRow(PayloadReader request) throws XMLStreamException {
        long rowBytes = 0;
        request.enter("row");
        for (String element = request.next(); element != null; element = request.next()) {
            rowBytes += readValue(request, element);
            if (rowBytes > Limits.MAX_ROW_BYTES) {
                throw mistake("its values are over the limit of " + Limits.MAX_ROW_BYTES + " bytes for a row");
            }
        }
        request.leave();
        for (int index = 0; index < schema.size(); index++) {
            ColumnBuilder column = rows.column(index);
            if (column.size() == rows.size()) {
                column.appendNull();
            }
            if (column.isNull(rows.size()) && !schema.field(index).nullable()) {
                throw mistake("column " + quote(schema.field(index).name()) + " needs a value");
            }
        }
        return rowBytes;
    }

    private long readValue(PayloadReader request, String element) throws XMLStreamException {
        Integer index = columnsByElement.get(element);
        if (index == null) {
            throw mistake("no column " + quote(element) + Messages.suggestion(element, columnsByElement.keySet()));
        }
        ColumnBuilder column = rows.column(index);
        String place = schema.field(index).name();
        if (column.size() > rows.size()) {
            throw mistake("column " + quote(place) + " is given twice");
        }
        long bytesBefore = column.sizeInBytes();
        boolean nil = request.isNil();
        String text = request.text(element);
        try {
            if (!nil) {
                parser.append(plainSpelling(text, column.type()), column);
            } else if (text.isBlank()) {
                column.appendNull();
            } else {
                throw new BadValueException("it is nil, yet has a value");
            }
        } catch (BadValueException e) {
            throw mistake("column " + quote(place) + ": " + e.reason());
        }
        return column.sizeInBytes() - bytesBefore;
    }

    private static String plainSpelling(String text, Type type) {
        return switch (type.kind()) {
            case VARCHAR, TEXT -> text;
            case BYTES -> WHITESPACE.matcher(text).replaceAll("");
            case DATE -> ZONE_AFTER_DATE.matcher(text.strip()).replaceFirst("");
            default -> text.strip();
        };
    }

    private FreshetException mistake(String what) {
        return PayloadReader.mistake("row " + (rows.size() + 1) + ": " + what);
    }
}
