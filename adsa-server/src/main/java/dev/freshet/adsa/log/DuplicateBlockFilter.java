package dev.freshet.adsa.log;

import dev.freshet.adsa.log.BlockIntake.Peer;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;

/**
 * Lets each block of a sender through once, and in order. A sender that has lost its connection sends again whatever was
 * not acknowledged, and this is where the repeated blocks are dropped.
 */
final class DuplicateBlockFilter {
    private DuplicateBlockFilter() {}

    /** Whether this is the sender's next block. A duplicate is dropped silently, and a gap or damage refuses the sender. */
    static boolean passes(SenderState sender, Peer peer, Block.Header header, byte[] block) {
        long sequence = header.bookmark().sequence();
        if (isDuplicate(sender, peer, sequence)) {
            return false;
        }
        boolean follows = BlockCodec.follows(sender.received(), block);
        if (!follows) {
            sender.refuse(
                    Fault.INTEGRITY,
                    "block " + sequence + " is damaged, or does not follow block "
                            + sender.received().sequence() + "; start the sender again");
        }
        return follows;
    }

    /** What a replaced connection still delivers counts too, since its successor sends all of that again. */
    private static boolean isDuplicate(SenderState sender, Peer peer, long sequence) {
        return !sender.isServedBy(peer) || sequence <= sender.received().sequence();
    }
}
