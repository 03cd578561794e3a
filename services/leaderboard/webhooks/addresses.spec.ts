// These functions only read text: nothing here is looked up or connected to.
import { isPublicAddress, namesPrivateAddress } from './addresses';

test.each([
  ['loopback', '127.0.0.1 127.255.255.254 ::1'],
  ['unspecified', '0.0.0.0 0.1.2.3 ::'],
  ['private', '10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12:3456::1 fec0::1'],
  ['shared by a carrier', '100.64.0.1 100.127.255.255'],
  ['link-local', '169.254.0.1 169.254.255.255 fe80::1 fe80::1%eth0'],
  ['for many hosts', '224.0.0.1 255.255.255.255 ff02::1'],
  ['reserved', '192.0.0.8 192.0.2.1 198.18.0.1 240.0.0.1 2001:db8::1 100::1'],
  ['IPv4 in IPv6', '::ffff:127.0.0.1 ::ffff:a00:1 ::ffff:8.8.8.8 ::10.0.0.1 ::a00:1'],
  ['translated to IPv4', '64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1'],
  ['no address at all', 'example 1.2.3 010.0.0.1 134744072'],
])('what is %s is not public', (_kind, addresses) => {
  expect(addresses.split(' ').filter(isPublicAddress)).toEqual([]);
});

test('the neighbours of those ranges are public', () => {
  const addresses = [
    ...['9.255.255.255', '11.0.0.0', '100.63.255.255', '100.128.0.0', '128.0.0.1', '169.255.0.1'],
    ...['172.15.255.255', '172.32.0.0', '192.169.0.1', '2003::1', '2a00::1'],
  ];
  expect(addresses.filter(isPublicAddress)).toEqual(addresses);
});

test.each([
  ['2130706433', true],
  ['0x7f.1', true],
  ['0177.0.0.1', true],
  ['127.0.0.1.', true],
  ['①⓪.0.0.1', true],
  ['[::ffff:127.0.0.1]', true],
  ['11.0.0.1@10.0.0.1', true],
  ['11.0.0.1', false],
  ['[2a00::1]:8443', false],
])('a URL of the host %s names a private address: %s', (host, expected) => {
  expect(namesPrivateAddress(new URL(`https://${host}/hook`))).toBe(expected);
});
