package dev.freshet.adsa.ingest;

import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.net.Secret;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Who may send.
 *
 * @param tokens if there are none, anyone may write every source
 */
public record IngestSecurity(@Nullable SSLContext tls, List<Token> tokens) {
    public static final IngestSecurity NONE = new IngestSecurity(null, List.of());

    /**
     * A token, and the sources that its holder may write.
     *
     * @param senderNames those that its holder may go by. Whoever takes a sender's name can displace it and add to its history
     */
    public record Token(Secret secret, Set<String> sources, Predicate<String> senderNames) {
        public Token {
            sources = Set.copyOf(sources);
        }

        /** One whose holder may go by any name. */
        public Token(Secret secret, Set<String> sources) {
            this(secret, sources, name -> true);
        }
    }

    public IngestSecurity {
        tokens = List.copyOf(tokens);
    }

    /** The sources open to whoever offers this token. A stranger is refused. */
    Predicate<String> admit(Secret offered, String sender) {
        if (tokens.isEmpty()) {
            return source -> true;
        }
        List<Token> held = tokens.stream()
                .filter(token -> token.secret().matches(offered.reveal()))
                .toList();
        if (held.isEmpty() || offered.reveal().isEmpty()) {
            String finding = offered.reveal().isEmpty() ? "it gave no token" : "its token is not known";
            throw new FreshetException(Fault.USAGE, finding + "; give it one of the pipeline's");
        } else if (held.stream().noneMatch(token -> token.senderNames().test(sender))) {
            throw new FreshetException(
                    Fault.USAGE,
                    "its token is for other senders; the token of security.senders.NAME serves"
                            + " the names NAME and NAME/..., and files of its own sources");
        }
        return source -> held.stream().anyMatch(token -> token.sources().contains(source));
    }
}
