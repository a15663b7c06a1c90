export default { startupSnapshot: { isBuildingSnapshot: () => false } };
