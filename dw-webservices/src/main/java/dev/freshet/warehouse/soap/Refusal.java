package dev.freshet.warehouse.soap;

/** A request that is turned away before any of its XML is read. */
final class Refusal extends Exception {
    private final int status;

    Refusal(int status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    int status() {
        return status;
    }
}
