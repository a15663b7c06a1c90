import envPaths from 'env-paths';

export const cacheFolder = () => process.env.TOUCHSTONE_CACHE || envPaths('touchstone', { suffix: '' }).cache;
