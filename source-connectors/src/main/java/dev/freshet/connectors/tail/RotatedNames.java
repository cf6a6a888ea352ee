package dev.freshet.connectors.tail;

import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/** The names that files get when they are rotated: {@code app.log.1}, {@code app-20260203.log}, {@code app.log.2.gz}. */
final class RotatedNames {
    private static final Pattern GENERATION = Pattern.compile("(\\.[0-9]{1,3})?(\\.gz)?$");
    private static final Pattern EXTENSION = Pattern.compile("(?<=.)\\.[A-Za-z][A-Za-z0-9]*$");
    private static final Pattern ADDITION = Pattern.compile("([-_.~][-_.:0-9TZ]*)?");

    private RotatedNames() {}

    static boolean isEditorsBackup(Path original, Path other) {
        return other.toString().equals(original + "~") || other.toString().equals(original + ".bak");
    }

    /** Whether the name is one that rotation may have given to the original. */
    static boolean mayRename(Path original, Path rotated) {
        if (original.equals(rotated) || !Objects.equals(original.getParent(), rotated.getParent())) {
            return false;
        }
        String live = GENERATION.matcher(String.valueOf(original.getFileName())).replaceFirst("");
        String stem = EXTENSION.matcher(live).replaceFirst("");
        String name = String.valueOf(rotated.getFileName());
        if (!name.startsWith(stem) || name.equals(live)) {
            return false;
        }
        String rest = name.substring(stem.length()).replaceFirst(Pattern.quote(live.substring(stem.length())), "");
        return ADDITION.matcher(rest.replaceAll("\\.(gz|bak|old|copy|rotated)", "."))
                .matches();
    }
}
