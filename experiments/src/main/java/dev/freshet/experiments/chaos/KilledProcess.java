package dev.freshet.experiments.chaos;

/** The kinds of process that are killed. */
enum KilledProcess {
    SENDER("a sender"),
    STAGING_AREA("the staging area"),
    TABLE_SERVICES("the table services"),
    DATABASE("`mysqld`");

    final String description;

    KilledProcess(String description) {
        this.description = description;
    }
}
