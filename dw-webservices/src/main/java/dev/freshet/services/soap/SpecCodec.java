package dev.freshet.services.soap;

import dev.freshet.records.Messages;
import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.records.spec.ViewSpec;
import dev.freshet.records.type.Field;
import dev.freshet.records.type.Schema;
import java.time.Duration;
import java.util.stream.Stream;

/** The definitions of tables and views as bytes: the components of each record, in their order. */
public final class SpecCodec {
    private SpecCodec() {}

    public static void writeTable(ByteWriter out, TableSpec table) {
        table.schema().write(out.writeString(table.name()));
        out.writeList(table.key(), ByteWriter::writeString)
                .writeString(table.writes().name())
                .writeString(table.group())
                .writeString(table.existing().name())
                .writeString(table.onRefusal().name())
                .writeBoolean(table.open());
    }

    public static TableSpec readTable(ByteReader in) {
        return new TableSpec(
                in.readString(),
                Schema.read(in),
                in.readList(ByteReader::readString),
                choice(in, TableSpec.Writes.values()),
                in.readString(),
                choice(in, TableSpec.Existing.values()),
                choice(in, TableSpec.OnRefusal.values()),
                in.readBoolean());
    }

    public static void writeView(ByteWriter out, ViewSpec view) {
        out.writeString(view.name())
                .writeString(view.sql())
                .writeLong(view.period().toNanos())
                .writeInt(view.priority())
                .writeList(view.inputs(), ByteWriter::writeString)
                .writeList(view.partitioning().stream().toList(), SpecCodec::writePartitioning)
                .writeBoolean(view.polled())
                .writeString(view.definition());
    }

    public static ViewSpec readView(ByteReader in) {
        return new ViewSpec(
                in.readString(),
                in.readString(),
                Duration.ofNanos(in.readLong()),
                in.readInt(),
                in.readList(ByteReader::readString),
                in.readList(SpecCodec::readPartitioning).stream().findFirst(),
                in.readBoolean(),
                in.readString());
    }

    private static void writePartitioning(ByteWriter out, ViewSpec.Partitioning by) {
        Schema.of(new Field(by.column(), by.type(), true)).write(out);
        out.writeString(by.input()).writeString(by.inputColumn()).writeBoolean(by.byDay());
    }

    private static ViewSpec.Partitioning readPartitioning(ByteReader in) {
        Field column = Schema.read(in).field(0);
        return new ViewSpec.Partitioning(
                column.name(), in.readString(), in.readString(), in.readBoolean(), column.type());
    }

    private static <T extends Enum<T>> T choice(ByteReader in, T[] choices) {
        String name = in.readString();
        return Stream.of(choices)
                .filter(choice -> choice.name().equals(name))
                .findAny()
                .orElseThrow(
                        () -> new DamagedBytesException("a table has the unknown setting " + Messages.quote(name)));
    }
}
