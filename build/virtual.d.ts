declare module 'virtual:*' {
  const url: string;
  export default url;
}
