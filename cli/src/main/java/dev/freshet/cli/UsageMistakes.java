package dev.freshet.cli;

import dev.freshet.cli.predict.PredictCommand;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Messages;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line without repeating the values in it, any of which may be a secret. */
final class UsageMistakes {
    private static final String URL_OPTION = "--warehouse";
    private static final Pattern URL = Pattern.compile("(?is)(?:([\\w-]*)=)?jdbc:.*");
    private static final Pattern OPTION_NAME = Pattern.compile("--[\\w-]*|-\\w?");

    private UsageMistakes() {}

    /** Anywhere else a URL would be taken for a file, an address or a query, and be quoted as one. */
    static void requireUrlsInPlace(String... arguments) {
        for (int i = 0; i < arguments.length; i++) {
            Matcher url = URL.matcher(arguments[i]);
            if (url.matches()) {
                String before = Objects.requireNonNullElse(url.group(1), i == 0 ? "" : arguments[i - 1]);
                if (!before.equals(URL_OPTION) && !before.equals(PredictCommand.TRIAL_WAREHOUSE)) {
                    throw new FreshetException(
                            Fault.USAGE,
                            "a JDBC URL goes after " + URL_OPTION
                                    + optionName(before)
                                            .map(name -> ", not after " + Messages.quote(name))
                                            .orElse(""));
                }
            }
        }
    }

    static String describe(ParameterException mistake) {
        CommandLine command = mistake.getCommandLine();
        if (!(mistake instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty()) {
            return String.valueOf(mistake.getMessage()).replaceFirst("(?is)jdbc:.*", "...'");
        }
        Optional<String> option = unmatched.getUnmatched().stream()
                .flatMap(word -> optionName(word).stream())
                .findFirst();
        String first = unmatched.getUnmatched().get(0);
        if (command.getParent() == null && !first.startsWith("-")) {
            return "no command " + Messages.quote(first)
                    + Messages.suggestion(first, command.getSubcommands().keySet());
        }
        return option.map(name -> "no option " + Messages.quote(name)
                        + Messages.suggestion(
                                name, command.getCommandSpec().optionsMap().keySet()))
                .orElse("too many arguments; put one that has spaces in quotes");
    }

    private static Optional<String> optionName(String argument) {
        Matcher name = OPTION_NAME.matcher(argument);
        return name.lookingAt() ? Optional.of(name.group()) : Optional.empty();
    }
}
