package dev.freshet.queueing.flow;

/** A model's answer to how long a source's row spends at each place, waiting and being served. */
interface DelayModel {
    double spoolSeconds(Source source);

    double logSeconds();

    double stepSeconds(EtlQueue step, Source source);

    double groupSeconds(CommitGroup group);
}
