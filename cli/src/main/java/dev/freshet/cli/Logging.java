package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.freshet.records.Messages;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.logging.LogManager;

/**
 * Sends Freshet's log to standard error, one line an entry. Libraries stay silent, since Freshet reports what their
 * failures mean; {@code FRESHET_LOG=debug} adds their warnings and all stack traces. It is code because reading an XML
 * configuration would slow every start.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext context) {
        Level level = Level.toLevel(System.getenv("FRESHET_LOG"), Level.INFO);
        boolean verbose = !level.isGreaterOrEqual(Level.INFO);
        LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
        encoder.setCharset(UTF_8);
        encoder.setLayout(new OneLine(verbose));
        ConsoleAppender<ILoggingEvent> standardError = new ConsoleAppender<>();
        standardError.setContext(context);
        standardError.setTarget("System.err");
        standardError.setEncoder(encoder);
        standardError.start();
        context.getLogger("ROOT").addAppender(standardError);
        context.getLogger("ROOT").setLevel(verbose ? Level.WARN : Level.OFF);
        context.getLogger("dev.freshet").setLevel(level);
        if (!verbose) {
            // Metro and the JDK's HTTP server log there.
            LogManager.getLogManager().reset();
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class OneLine extends LayoutBase<ILoggingEvent> {
        private final boolean withStackTraces;

        OneLine(boolean withStackTraces) {
            this.withStackTraces = withStackTraces;
        }

        @Override
        public String doLayout(ILoggingEvent event) {
            String line = event.getInstant().truncatedTo(ChronoUnit.SECONDS) + " "
                    + event.getLevel().toString().toLowerCase(Locale.ROOT) + ": "
                    + Messages.printable(event.getFormattedMessage()) + System.lineSeparator();
            return withStackTraces ? line + ThrowableProxyUtil.asString(event.getThrowableProxy()) : line;
        }
    }
}
