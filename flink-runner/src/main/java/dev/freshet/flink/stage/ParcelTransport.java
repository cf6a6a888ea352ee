package dev.freshet.flink.stage;

/** Carries parcels between tasks. Those from one task to another must arrive in the order in which they were sent. */
public interface ParcelTransport {
    void send(PlanStage stage, int task, byte[] parcel);
}
