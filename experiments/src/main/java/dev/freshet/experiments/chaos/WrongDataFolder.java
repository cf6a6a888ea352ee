package dev.freshet.experiments.chaos;

/** The data folders on which a second staging area is started, and what its refusal must say. */
enum WrongDataFolder {
    SAME_FOLDER("data", "in use by another Freshet"),
    FRESH_FOLDER("fresh", "loaded from another data folder"),
    OLDER_COPY("backup", "the data folder is an older copy");

    final String folder;
    final String refusal;

    WrongDataFolder(String folder, String refusal) {
        this.folder = folder;
        this.refusal = refusal;
    }
}
