package dev.freshet.adsa.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.log.BlockIntake;
import dev.freshet.records.block.Block;
import dev.freshet.records.block.BlockCodec;
import dev.freshet.records.block.Bookmark;
import dev.freshet.records.block.ChangesCodec;
import dev.freshet.records.net.Secret;
import dev.freshet.records.wire.Frame;
import dev.freshet.records.wire.FrameCodec;
import dev.freshet.records.wire.SourceProgress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SenderSessionTest {
    private static final Frame GRANT = new Frame.Grant();

    private final List<Runnable> releases = new ArrayList<>();
    private final List<String> reportedSources = new ArrayList<>();
    private IngestProtocol ingest =
            new IngestProtocol(new HoldingLog(), null, IngestRig.SOURCES, IngestSecurity.NONE, Runnable::run);

    @Test
    void thePoolServesInTurnAndTakesBackWhatTheDeadHeld() {
        Client first = new Client().hello("first").say(new Frame.Ask(Block.MAX_BYTES));
        Client second = new Client().hello("second").say(new Frame.Ask(Block.MAX_BYTES / 2));
        Client large = new Client().hello("large").say(new Frame.Ask(Block.MAX_BYTES));
        Client small = new Client().hello("small").say(new Frame.Ask(1));
        assertThat(second.heard).contains(GRANT);
        assertThat(large.heard).doesNotContain(GRANT);
        assertThat(small.heard).doesNotContain(GRANT);

        first.session.close();
        assertThat(large.heard).contains(GRANT);
        assertThat(small.heard).contains(GRANT);
    }

    @Test
    void standingCreditComesBackInLumpsAndOnlyWhenTheLogLetsGo() {
        byte[] block = emptyBlock("a");
        int lump = SenderSession.LEAST_RETURNED_BYTES / block.length + 1;
        Client client = new Client().hello("a");
        for (int sent = 0; sent < lump; sent++) {
            client.say(new Frame.Data(block));
        }
        releases.subList(0, lump - 1).forEach(Runnable::run);
        assertThat(client.heard).containsExactly(new Frame.Credit(SenderSession.STANDING_CREDIT_BYTES));

        releases.get(lump - 1).run();
        assertThat(client.heard).endsWith(new Frame.Credit(lump * block.length));
    }

    @Test
    void whatBreaksTheProtocolIsRefusedAndNeverReachesTheLog() {
        Frame tooLarge = new Frame.Data(new byte[SenderSession.STANDING_CREDIT_BYTES + 1]);
        new Client().say(new Frame.Data(emptyBlock("a"))).assertRefused("on a credit of 0");
        new Client().say(new Frame.Ask(1)).assertRefused("Ask out of turn");
        new Client().hello("a").hello("b").assertRefused("Hello out of turn");
        new Client().hello("a").say(tooLarge).assertRefused("on a credit of 32768");
        new Client().hello("a").say(new Frame.Ask(Block.MAX_BYTES + 1)).assertRefused("over the limit");
        new Client().hello("a").say(new Frame.Data(new byte[] {1, 2})).assertRefused("ends early");
        new Client().hello("a").say(new Frame.Data(emptyBlock("b"))).assertRefused("another sender's name");
        assertThat(releases).isEmpty();
    }

    @Test
    void aSenderOfTheFirstVersionIsSentNoFrameThatItDoesNotKnow() {
        ingest = listeningIngest(IngestSecurity.NONE);

        assertThat(new Client().hello("new").heard).contains(new Frame.Clock(7));
        assertThat(new Client().say(new Frame.Hello(1, "old", 1, new Secret(""), true, false)).heard)
                .containsExactly(new Frame.Credit(SenderSession.STANDING_CREDIT_BYTES));
    }

    @Test
    void aConnectionForReportsSpeaksOnlyOfItsTokensSourcesAndSendsNoBlocks() {
        Secret token = new Secret("for sales");
        ingest = listeningIngest(new IngestSecurity(null, List.of(new IngestSecurity.Token(token, Set.of("sales")))));

        Client agent = new Client()
                .say(new Frame.Hello(Frame.VERSION, "agent", 1, token, false, false))
                .say(new Frame.Progress(List.of(
                        new SourceProgress("customers", OptionalLong.of(5), ""),
                        new SourceProgress("sales", OptionalLong.of(5), ""))));

        assertThat(reportedSources).containsExactly("sales");
        agent.say(new Frame.Ask(1)).assertRefused("Ask out of turn");
    }

    private IngestProtocol listeningIngest(IngestSecurity security) {
        return new IngestProtocol(
                new HoldingLog(), new RecordingListener(), IngestRig.SOURCES, security, Runnable::run);
    }

    private static byte[] emptyBlock(String sender) {
        return BlockCodec.seal(sender, 1, Bookmark.START, "", true, new ChangesCodec().write(List.of()));
    }

    private final class Client implements IngestProtocol.Wire {
        final List<Frame> heard = new ArrayList<>();
        final SenderSession session = ingest.accept(this);
        boolean closed;

        Client hello(String sender) {
            return say(new Frame.Hello(sender, 1, new Secret("")));
        }

        Client say(Frame frame) {
            for (byte[] part : FrameCodec.write(frame)) {
                session.received(ByteBuffer.wrap(part));
            }
            return this;
        }

        void assertRefused(String reason) {
            assertThat(heard)
                    .last()
                    .isInstanceOf(Frame.Refusal.class)
                    .asString()
                    .contains(reason);
            assertThat(closed).isTrue();
        }

        @Override
        public void send(Frame frame) {
            heard.add(frame);
        }

        @Override
        public void close() {
            closed = true;
        }
    }

    private final class RecordingListener implements ProgressListener, ProgressListener.Reports {
        @Override
        public long nowNanos() {
            return 7;
        }

        @Override
        public Reports connected(String sender, boolean sendsBlocks) {
            return this;
        }

        @Override
        public void accept(SourceProgress progress) {
            reportedSources.add(progress.source());
        }

        @Override
        public void disconnected() {}
    }

    private final class HoldingLog implements BlockIntake {
        @Override
        public void attach(Peer peer) {}

        @Override
        public void offer(Peer peer, byte[] block, Runnable released) {
            releases.add(released);
        }

        @Override
        public void detach(Peer peer) {}
    }
}
