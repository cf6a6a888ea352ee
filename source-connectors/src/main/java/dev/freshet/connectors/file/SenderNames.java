package dev.freshet.connectors.file;

/** The names under which the staging area remembers files. */
public final class SenderNames {
    private SenderNames() {}

    /** Whether it is the name of a file, or of the snapshots, of this source. */
    public static boolean isOfSource(String sender, String source) {
        return sender.startsWith(ofFile(source, "")) || sender.equals(ofSnapshots(source));
    }

    static String ofFile(String source, String realPath) {
        return "file:" + source + "=" + realPath;
    }

    static String ofSnapshots(String source) {
        return "snapshot:" + source;
    }
}
