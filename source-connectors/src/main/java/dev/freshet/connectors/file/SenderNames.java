package dev.freshet.connectors.file;

/** The names under which the staging area remembers files, and the feeds of an agent. */
public final class SenderNames {
    public static final String BINLOG_FEED = "binlog";

    private SenderNames() {}

    public static boolean isOfBinlog(String sender) {
        return sender.startsWith("agent:") && sender.endsWith("=" + BINLOG_FEED);
    }

    /** Whether it is the name of a file, a feed or the snapshots of this source. */
    public static boolean isOfSource(String sender, String source) {
        return sender.startsWith(ofFile(source, ""))
                || sender.startsWith(ofFeed(source, ""))
                || sender.equals(ofSnapshots(source));
    }

    public static String ofFeed(String source, String feed) {
        return "agent:" + source + "=" + feed;
    }

    static String ofFile(String source, String realPath) {
        return "file:" + source + "=" + realPath;
    }

    static String ofSnapshots(String source) {
        return "snapshot:" + source;
    }
}
