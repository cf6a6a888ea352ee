package dev.freshet.records.net;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AddressesTest {
    @Test
    void aListenerOnEveryAddressIsReachedOnLoopback() {
        assertThat(Addresses.reachable(Addresses.parse("0.0.0.0:0"), 7)).isEqualTo(Addresses.loopback(7));
        assertThat(Addresses.reachable(Addresses.parse("[::]:0"), 7)).isEqualTo(Addresses.loopback(7));
        assertThat(Addresses.format(Addresses.reachable(Addresses.parse("127.0.0.2:0"), 7)))
                .isEqualTo("127.0.0.2:7");
    }
}
