pub const MAX_FRAME_BYTES: usize = 244;

/// What the server can tell a lock to do.
pub enum Command {
    Unlock,
    Lock,
    Beep,
    Reboot,
}

pub struct Frame {
    pub sequence: u8,
    pub payload: Vec<u8>,
}

impl Frame {
    pub fn encode(&self) -> Vec<u8> {
        [&[self.sequence], &self.payload[..], &[crc8(&self.payload)]].concat()
    }

    pub fn decode(bytes: &[u8]) -> Result<Frame, &'static str> {
        let payload = bytes[1..bytes.len() - 1].to_vec();
        if crc8(&payload) != bytes[bytes.len() - 1] {
            return Err("corrupt packet from the radio");
        }
        Ok(Frame { sequence: bytes[0], payload })
    }
}

pub fn crc8(bytes: &[u8]) -> u8 {
    bytes.iter().fold(0, |sum, byte| TABLE[(sum ^ byte) as usize])
}

pub fn bytes_to_hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn hex_to_bytes(hex: &str) -> Vec<u8> {
    (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect()
}
