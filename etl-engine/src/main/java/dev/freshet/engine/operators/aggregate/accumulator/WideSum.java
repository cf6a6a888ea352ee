package dev.freshet.engine.operators.aggregate.accumulator;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A whole number of any size that is added to in place, which BigInteger cannot be. Its digits have base 2^32, and each
 * sits in a long, so that carrying can wait until one overflows.
 */
final class WideSum {
    static final int DIGIT_BITS = 32;
    static final long DIGIT_MASK = (1L << DIGIT_BITS) - 1;

    private long[] digits = {};
    private int lowestPlace;

    /** Adds {@code amount} times 2^32 to the power of {@code place}. */
    void add(int place, long amount) {
        if (place < lowestPlace || place >= lowestPlace + digits.length) {
            reach(place);
        }
        long digit = digits[place - lowestPlace];
        long sum = digit + amount;
        if (overflowed(digit, amount, sum)) {
            digits[place - lowestPlace] = (digit & DIGIT_MASK) + (amount & DIGIT_MASK);
            add(place + 1, (digit >> DIGIT_BITS) + (amount >> DIGIT_BITS));
        } else {
            digits[place - lowestPlace] = sum;
        }
    }

    BigInteger value() {
        BigInteger value = BigInteger.ZERO;
        for (int i = digits.length - 1; i >= 0; i--) {
            value = value.shiftLeft(DIGIT_BITS).add(BigInteger.valueOf(digits[i]));
        }
        return value.shiftLeft(lowestPlace * DIGIT_BITS);
    }

    static boolean overflowed(long a, long b, long sum) {
        return ((a ^ sum) & (b ^ sum)) < 0;
    }

    /** Writes the number of digits and, if there are any, the lowest one's place and then each of them. */
    static void write(@Nullable WideSum sum, ByteWriter out) {
        if (sum == null || sum.digits.length == 0) {
            out.writeUnsigned(0);
            return;
        }
        out.writeUnsigned(sum.digits.length).writeUnsigned(sum.lowestPlace);
        for (long digit : sum.digits) {
            out.writeSigned(digit);
        }
    }

    /** Null stands for a sum that nothing was added to. */
    static @Nullable WideSum read(ByteReader in) {
        int length = in.readCount(in.remaining(), "digits");
        if (length == 0) {
            return null;
        }
        WideSum sum = new WideSum();
        sum.lowestPlace = (int) in.readUnsigned();
        sum.digits = new long[length];
        Arrays.setAll(sum.digits, i -> in.readSigned());
        return sum;
    }

    private void reach(int place) {
        if (digits.length == 0) {
            lowestPlace = place;
        }
        int from = Math.min(place, lowestPlace);
        long[] wider = new long[Math.max(place + 1, lowestPlace + digits.length) - from];
        System.arraycopy(digits, 0, wider, lowestPlace - from, digits.length);
        digits = wider;
        lowestPlace = from;
    }
}
