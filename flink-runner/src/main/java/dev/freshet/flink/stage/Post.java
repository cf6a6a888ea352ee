package dev.freshet.flink.stage;

/** Carries parcels between tasks. Those from one task to another must arrive in the order in which they were sent. */
public interface Post {
    void send(Stage stage, int task, byte[] parcel);
}
