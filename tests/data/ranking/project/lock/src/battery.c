#define LOW_BATTERY_MILLIVOLTS 3300

struct ring_buffer {
    int samples[16];
    unsigned head;
};

void ring_push(struct ring_buffer *ring, int sample) {
    ring->samples[ring->head++ % 16] = sample;
}

int ring_average(const struct ring_buffer *ring) {
    int sum = 0;
    for (int i = 0; i < 16; i++) sum += ring->samples[i];
    return sum / 16;
}

int battery_percent(int millivolts) {
    return (millivolts - 3000) * 100 / 1200;
}

void blink_led(int times) {
    while (times--) {
        gpio_toggle(LED_PIN);
        delay_ms(200);
    }
}

/* Saves power until the bicycle is moved. */
void enter_deep_sleep(void) {
    radio_off();
    wake_on_interrupt(MOTION_PIN);
}
