package dev.freshet.formats.json;

import dev.freshet.formats.input.EncodingAudit;
import dev.freshet.formats.json.MemberPaths.Member;
import dev.freshet.formats.values.ColumnSlots;
import dev.freshet.formats.values.NullWords;
import dev.freshet.formats.values.RecordCells;
import dev.freshet.formats.values.RecordSplitter;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.json.JsonTokenizer;
import dev.freshet.records.type.BadValueException;
import dev.freshet.records.type.Type;
import dev.freshet.records.type.Utf8;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Puts the members of a JSON object in the cells of their slots. Numbers, objects and arrays stay as they were written. */
public final class JsonSplitter implements RecordSplitter {
    private final MemberPaths paths;
    private final ColumnSlots slots;
    private final NullWords nulls;
    private final JsonTokenizer json = new JsonTokenizer();
    /** For each slot, the member that the last object gave it. */
    private final @Nullable Member[] given;

    /** By slot, what is wrong with its member. That costs the row only if no closer member follows. */
    private final Map<Integer, String> faults = new TreeMap<>();

    private boolean anyGiven;
    private byte[] record = {};

    public JsonSplitter(MemberPaths paths, NullWords nulls) {
        this.paths = paths;
        this.slots = paths.slots();
        this.nulls = nulls;
        this.given = new Member[slots.count()];
    }

    @Override
    public boolean split(byte[] bytes, int from, int to, RecordCells cells) {
        if (!Utf8.isValid(bytes, from, to)) {
            throw new BadValueException("the row is not valid in the file's encoding; " + EncodingAudit.REMEDY);
        }
        cells.reset(bytes, slots.count());
        Arrays.fill(given, null);
        faults.clear();
        anyGiven = false;
        record = bytes;
        json.reset(bytes, from, to);
        if (json.nextToken() == JsonTokenizer.END) {
            return false;
        } else if (json.nextToken() != '{') {
            json.skipValue(0);
            throw new BadValueException("the row is not a JSON object");
        }
        readMembers(paths.root(), cells);
        if (json.nextToken() != JsonTokenizer.END) {
            throw new BadValueException("more follows the JSON object");
        }
        if (!anyGiven) {
            throw new BadValueException("the object names none of the source's columns");
        } else if (!faults.isEmpty()) {
            int slot = faults.keySet().iterator().next();
            throw new BadValueException(slots.name(slot) + ": " + faults.get(slot));
        }
        return true;
    }

    /** The member that the last object gave a slot, if any. */
    public @Nullable Member given(int slot) {
        return given[slot];
    }

    private void readMembers(Member parent, RecordCells cells) {
        json.takeToken('{');
        if (json.takeToken('}')) {
            return;
        }
        int index = 0;
        do {
            Member member = readName(parent, index++);
            json.require(json.takeToken(':'), "a colon");
            readValue(member, cells);
        } while (json.takeToken(','));
        json.require(json.takeToken('}'), "a comma or }");
    }

    private Member readName(Member parent, int index) {
        json.require(json.nextToken() == '"', "a name in double quotes");
        int from = json.position();
        json.skipString();
        Member member = parent.lastChildAt(index, record, from, json.position());
        if (member != null) {
            return member;
        }
        ByteWriter name = new ByteWriter(json.position() - from);
        json.writeText(from, name);
        member = parent.child(Utf8.show(name.array(), 0, name.size()));
        parent.rememberChildAt(index, member, Arrays.copyOfRange(record, from, json.position()));
        return member;
    }

    private void readValue(Member member, RecordCells cells) {
        int first = json.nextToken();
        int from = json.position();
        boolean wanted = member.slot() != ColumnSlots.UNKNOWN && claim(member);
        int irregularities = json.irregularities();
        if (first == '{' && member.leadsToColumns()) {
            readMembers(member, cells);
        } else {
            json.skipValue(member.depth());
        }
        // An object that is null still names the columns within it.
        anyGiven |= first == 'n' && member.leadsToColumns();
        if (wanted) {
            setCell(member.slot(), from, json.position(), json.irregularities() == irregularities, cells);
        }
    }

    private boolean claim(Member member) {
        int slot = member.slot();
        Member rival = given[slot];
        anyGiven = true;
        if (rival != null) {
            Member closer = paths.closer(rival, member);
            if (closer == null) {
                faults.put(slot, "the object names it twice");
            }
            if (!member.equals(closer)) {
                return false;
            }
            faults.remove(slot);
        }
        given[slot] = member;
        return true;
    }

    private void setCell(int slot, int from, int to, boolean regular, RecordCells cells) {
        byte first = record[from];
        boolean number = first == '-' || (first >= '0' && first <= '9');
        boolean nonFinite = first == 'N' || first == 'I' || (number && record[to - 1] == 'y');
        if (first == 'n' || (nonFinite && nulls.contains(record, from, to))) {
            cells.set(slot, 0, 0, RecordCells.Form.BARE);
        } else if (nonFinite) {
            String word = Utf8.show(record, from, to);
            faults.put(
                    slot,
                    word + " is not a finite number; to read it as NULL, set nulls: [" + word
                            + "] in the source's format");
        } else if (slots.type(slot).kind() == Type.Kind.JSON) {
            cells.set(slot, from, to, regular ? RecordCells.Form.STORED_JSON : RecordCells.Form.CANONICAL);
        } else if (number) {
            cells.set(slot, from, to, RecordCells.Form.CANONICAL);
        } else if (first != '"') {
            cells.set(slot, from, to, RecordCells.Form.QUOTED);
        } else if (!regular) {
            setUnescaped(slot, from, cells);
        } else {
            cells.set(slot, from + 1, to - 1, RecordCells.Form.QUOTED);
        }
    }

    private void setUnescaped(int slot, int quote, RecordCells cells) {
        int from = cells.buffer().size();
        try {
            json.writeText(quote, cells.buffer());
        } catch (BadValueException e) {
            faults.put(slot, e.reason());
        }
        cells.setBuffered(slot, from, RecordCells.Form.QUOTED);
    }
}
