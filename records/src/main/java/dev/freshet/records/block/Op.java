package dev.freshet.records.block;

import dev.freshet.records.Messages;
import dev.freshet.records.type.BadValueException;
import java.util.Locale;

/** What a source did to a row. Insert and update both mean "this is the whole row now". */
public enum Op {
    INSERT(0),
    UPDATE(1),
    /** Only the key's columns need values. */
    DELETE(2);

    private final int code;

    Op(int code) {
        this.code = code;
    }

    /** The number that stands for it in blocks. */
    public int code() {
        return code;
    }

    public static Op ofCode(long code) {
        if (code == INSERT.code) {
            return INSERT;
        } else if (code == UPDATE.code) {
            return UPDATE;
        } else if (code == DELETE.code) {
            return DELETE;
        }
        throw new BadValueException(code + " is not the code of an operation");
    }

    /** Reads an {@code _op} as files and messages spell it: by its name or its first letter, in any case. */
    public static Op parse(String word) {
        for (Op op : values()) {
            if (op.name().equalsIgnoreCase(word)
                    || (word.length() == 1 && op.name().regionMatches(true, 0, word, 0, 1))) {
                return op;
            }
        }
        throw new BadValueException("_op: " + Messages.quote(word) + " is not insert, update or delete");
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
